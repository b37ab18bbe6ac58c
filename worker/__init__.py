"""The Celery app, its thin tasks, the schedule and the commands that start them."""
