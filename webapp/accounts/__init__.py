"""The court, its units, its people and what each may do."""
