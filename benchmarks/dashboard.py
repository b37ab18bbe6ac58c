"""How long the dashboard takes to open: python -m benchmarks.dashboard

Under `scripts/with-services` it measures PostgreSQL. One petition is really ranked and decided, and its rows
are copied inside the database with made-up dates, units and outcomes. The copies have no text.
"""

import argparse
import os
import random
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from typing import Any
from unittest.mock import patch

import django
import requests

from benchmarks.served import median_ms, seconds
from tests import texts
from tests.installation import Installation

UNITS, DECIDED, SEALED, SAMPLED = 10, 0.9, 0.15, 0.01
DRAWN = "id int, unit int, person int, sealed boolean, state text, referral text, at {moment}, tally bigint"
# For each table, the columns that a copy takes from its drawn row.
COPIED = {
    "petitions_petition": {
        "id": "d.id",
        "unit_id": "d.unit",
        "sealed": "d.sealed",
        "state": "d.state",
        "referral": "d.referral",
        "created_at": "d.at",
        "ready_at": "d.at",
        "prediction_id": "d.id",
        "decision_id": "case when d.tally is not null then d.id end",
        "tally": "d.tally",
    },
    "petitions_prediction": {"id": "d.id", "petition_id": "d.id"},
    "review_decision": {
        "id": "d.id",
        "petition_id": "d.id",
        "prediction_id": "d.id",
        "user_id": "d.person",
        "tally": "d.tally",
    },
}


def seed(site: Installation) -> tuple[list[int], dict[str, str]]:
    """The units' keys, and the session of an administrator and of an uncleared reviewer of every unit."""
    site.run("user", "add", "clerk")
    with patch.dict(os.environ, site.environment, DJANGO_SETTINGS_MODULE="webapp.settings"):
        django.setup()
    from django.test import Client

    from webapp.accounts import services
    from webapp.accounts.models import User
    from webapp.petitions.classifying import classify_next
    from webapp.petitions.models import Petition
    from webapp.review.decisions import decide

    (site.home / "one.csv").write_text(f'id,text\n1,"{texts.EVICTION.replace(chr(34), "")}"\n')
    site.run("import", "one.csv")
    classify_next()
    petition = Petition.objects.get()
    decide(user=User.objects.get(), petition=petition, main=petition.suggested, seconds=9)
    units, sessions = [services.unit_named(f"{number + 1}ª Vara") for number in range(UNITS)], {}
    for role in ("reviewer", "admin"):
        services.save_user(user=(user := User(username=role, role=role)), units=units)
        (client := Client()).force_login(user)
        sessions[role] = client.cookies["triagem_session"].value
    return [unit.pk for unit in units], sessions


def drawn(size: int, days: int, units: list[int]) -> Iterator[tuple[Any, ...]]:
    """Most were decided, up to three days after they came."""
    from django.db import connection
    from django.utils import timezone

    from webapp.accounts.models import User
    from webapp.review.tally import Tally, Way, tick

    chance, now, people = random.Random(0), timezone.now(), list(User.objects.values_list("pk", flat=True))
    for number in range(1, size):
        at, tally, referral = now - timedelta(days * (1 - number / size)), None, ""
        if chance.random() < DECIDED:
            left, percent = min(tick(at) + chance.randrange(288), tick(now)), chance.randint(10, 99)
            place = 1 if chance.random() * 100 < percent else chance.choice([2, 3])
            way = chance.choices([Way.READ, Way.GROUP, Way.CLOSED], [80, 18, 2])[0]
            spent, cover = 1 + chance.expovariate(0.05), chance.choice([0, 1, 1, 2])
            tally = Tally(left, left - tick(at), spent, way, place, percent, cover).packed()
            referral = "second" if chance.random() < SAMPLED else ""
        state, moment = "decided" if tally else "ready", connection.ops.adapt_datetimefield_value(at)
        unit, person, sealed = chance.choice(units), chance.choice(people), chance.random() < SEALED
        yield number + 1, unit, person, sealed, state, referral, moment, tally


def grow(size: int, days: int, units: list[int]) -> None:
    from django.db import connection, transaction

    rows = list(drawn(size, days, units))
    with transaction.atomic(), connection.cursor() as cursor:
        columns = DRAWN.format(moment=connection.data_types["DateTimeField"])
        cursor.execute(f"create temporary table drawn ({columns})")
        if connection.vendor == "postgresql":
            cursor.execute("set local session_replication_role = replica")  # Skips the foreign keys' checks.
            with cursor.copy("copy drawn from stdin") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"insert into drawn values ({', '.join(['%s'] * 8)})", rows)
        for table, own in COPIED.items():
            names = [column.name for column in connection.introspection.get_table_description(cursor, table)]
            values = ", ".join(own.get(name, f'one."{name}"') for name in names)
            which = "where d.tally is not null" if table == "review_decision" else ""
            cursor.execute(f"insert into {table} select {values} from {table} one, drawn d {which}")
    if connection.vendor == "postgresql":
        connection.cursor().execute("vacuum analyze")  # As autovacuum would have.
    connection.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200_000, help="how many petitions")
    parser.add_argument("--days", type=int, default=730, help="over how many days they came")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Installation(home) as site, requests.Session() as http:
        units, sessions = seed(site)
        took = seconds(partial(grow, options.size, options.days, units))
        print(f"{options.size} petitions over {options.days} days, built in {took:.0f} s", flush=True)
        site.serve()
        time.sleep(8)  # The workers start, and are no part of this.
        http.trust_env = False

        def visit(role: str, **query: object) -> None:
            cookies = {"triagem_session": sessions[role]}
            page = http.get(f"{site.url}/dashboard/", params=query, cookies=cookies, timeout=60)
            assert "<svg" in page.text, page.status_code

        first = seconds(partial(visit, "reviewer", period="all"))
        print(f"The server's first page (reviewer, since the start): {1000 * first:.0f} ms")
        for role in sessions:
            times = {period: {"period": period} for period in ("days", "weeks", "months", "all")}
            times["all, one unit"] = {"period": "all", "unit": str(units[0])}
            cells = (
                f"{name} {median_ms(partial(visit, role, **query), 9):.0f}" for name, query in times.items()
            )
            print(f"{role}, median ms: {'; '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()
