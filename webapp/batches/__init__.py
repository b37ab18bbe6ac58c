"""Bulk uploads and imports of a court's history."""
