from django.apps import AppConfig
from django.db.backends.signals import connection_created

from webapp.jobs import write_lock


class Jobs(AppConfig):
    name = "webapp.jobs"

    def ready(self) -> None:
        connection_created.connect(write_lock.install)
