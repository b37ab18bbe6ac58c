"""The installation's status, metrics and logs."""
