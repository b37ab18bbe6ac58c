"""The court's copy of the subject table, and its versions."""
