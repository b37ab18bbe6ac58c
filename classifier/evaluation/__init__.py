"""Measures engines on a court's decided cases. Results are plain values, ready for JSON."""
