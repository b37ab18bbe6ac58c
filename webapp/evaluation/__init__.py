"""How good the models are, measured on the court's own decided cases."""
