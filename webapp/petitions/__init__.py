"""Petitions, from upload to suggestions."""
