"""The CNJ's subject table (TPU)."""
