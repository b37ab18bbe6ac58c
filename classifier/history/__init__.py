"""A court's history: rows of petitions with the subjects they were given."""
