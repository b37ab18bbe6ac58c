"""Fits a model to decided cases, and judges whether it may replace the one in use."""
