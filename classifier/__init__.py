"""Reading petitions and ranking their subjects, in plain Python: no Django, no Celery."""
