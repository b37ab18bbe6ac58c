"""Times a scrape of /metrics over many petitions: python -m benchmarks.status [--petitions N]"""

import argparse
import os
import statistics
import tempfile
import time

import django


def main(petitions: int) -> None:
    from django.db import connection
    from django.test import Client

    from webapp.accounts.models import Unit
    from webapp.petitions.models import Petition, State, Step, Turn
    from webapp.upgrade import bring_up_to_date

    bring_up_to_date()
    if Petition.objects.exists():
        raise SystemExit("It fills the database, so it needs an empty one.")
    unit, kinds = Unit.default(), [(State.DECIDED, Step.NONE), (State.QUEUED, Step.READ)]
    for first in range(0, petitions, 10_000):
        state, step = kinds[2 * first // petitions]
        Petition.objects.bulk_create(
            Petition(name=f"{n}.pdf", digest=f"{n:064}", unit=unit, state=state, step=step, turn=Turn.BATCH)
            for n in range(first, min(first + 10_000, petitions))
        )
    prometheus, seconds = Client(headers={"Authorization": "Bearer token", "Host": "localhost"}), []
    for _ in range(21):
        started = time.perf_counter()
        assert prometheus.get("/metrics").status_code == 200
        seconds.append(time.perf_counter() - started)
    median = statistics.median(seconds) * 1000
    print(f"{connection.display_name}, {petitions:,} petitions: {median:.0f} ms a scrape (median of 21)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--petitions", type=int, default=200_000)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            TRIAGEM_HOME=home, TRIAGEM_METRICS_TOKEN="token", DJANGO_SETTINGS_MODULE="webapp.settings"
        )
        django.setup()
        main(parser.parse_args().petitions)
