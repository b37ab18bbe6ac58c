"""Streaming readers and writers of CSV, XLSX and JSON Lines."""
