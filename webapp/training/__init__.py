"""Training runs, models and the engine in use."""
