"""A transformer as one more source of evidence. Only `backend` and what it imports need torch."""
