"""Runs schemathesis against a served installation, as an administrator and as a clerk.

    python -m benchmarks.api_fuzz [--examples N]
    scripts/with-services python -m benchmarks.api_fuzz    # on PostgreSQL and Redis

It contacts no other host: the CNJ is a stand-in on loopback, and training with an encoder is left out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

from tests import texts
from tests.installation import Api, Installation

CONFIGURATION = Path(__file__).with_name("api_fuzz.toml")
NEVER = "run_encoder"
# These could take the caller's rights, token or calls away, so each comes after the rest, with a new caller.
LAST = ["person_(change|revoke)", "account_token", "account_revoke", "limits_change"]


@contextmanager
def stand_in_for_the_cnj(folder: Path) -> Iterator[str]:
    row = {"cod_item": 20002, "cod_item_pai": 1156, "nome": "Novo", "situacao": "A", "sigiloso": "N"}
    (folder / "assuntos").write_text(json.dumps([row]))
    quiet = type("Quiet", (SimpleHTTPRequestHandler,), {"log_message": lambda *_: None})
    with HTTPServer(("127.0.0.1", 0), partial(quiet, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/assuntos"
        server.shutdown()


def furnish(site: Installation) -> None:
    """A history, a model and an evaluation, so that calls meet real rows."""
    kinds = {"6226": texts.CREDIT_LISTING, "14915": texts.EVICTION}
    rows = [{"text": texts.lost_luggage(number), "subject_code": "4832"} for number in range(40)]
    rows += [{"text": text, "subject_code": code} for code, text in kinds.items()]
    (site.home / "history.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    site.run("import", "history.jsonl")
    site.run("train")
    site.run("evaluate", "--guide")


def fill_the_queue(api: Api, first: int) -> None:
    for key in [api.upload(texts.lost_luggage(first + number)) for number in range(20)]:
        api.settled(key)


def fuzz(site: Installation, api: Api, *options: str) -> bool:
    command = [str(Path(sys.executable).with_name("st")), "--config-file", str(CONFIGURATION), "run"]
    command += [
        "schema.json",
        "--url",
        site.url,
        "--header",
        f"Authorization: {api.headers['Authorization']!s}",
    ]
    return subprocess.run([*command, *options], cwd=site.home, env=site.environment).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--examples", default="20", help="for each call, beside the boundary values")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--only", default="", help="a regular expression for the calls' operation ids")
    parser.add_argument("--roles", nargs="+", choices=["clerk", "admin"], default=["clerk", "admin"])
    wanted = parser.parse_args()
    common, passed = ["--max-examples", wanted.examples, "--seed", wanted.seed], []
    with (
        tempfile.TemporaryDirectory() as folder,
        stand_in_for_the_cnj(Path(folder)) as cnj,
        Installation(Path(folder, "home")) as site,
    ):
        site.environment |= {"TRIAGEM_CNJ_URL": cnj, "NO_PROXY": "127.0.0.1"}
        furnish(site)
        site.serve("--no-workers")
        site.start("worker", "--queues", "read", "classify")  # Runs and evaluations are only queued.
        keeper = site.person("keeper", "--role", "admin")
        (site.home / "schema.json").write_bytes(keeper.get("schema/").content)
        keeper.patch("rate-limits/", json={"costly": None}).raise_for_status()
        for number, role in enumerate(wanted.roles, 1):
            fill_the_queue(api := site.person(role, "--role", role), 100 * number)
            chosen = f"^(?!{'|'.join([NEVER, *LAST])}).*({wanted.only})"
            passed.append(fuzz(site, api, *common, "--include-operation-id-regex", chosen))
        for number, chosen in enumerate(LAST if "admin" in wanted.roles and not wanted.only else []):
            api = site.person(f"last{number}", "--role", "admin")
            options = ["--phases=coverage,fuzzing", "--include-operation-id-regex", chosen]
            passed.append(fuzz(site, api, *common, *options))
        if "Traceback" in site.log:
            print(site.log)
            passed.append(False)
    print("No failure." if all(passed) else "FAILED")
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
