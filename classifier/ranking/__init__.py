"""From a petition's text to calibrated subjects."""
