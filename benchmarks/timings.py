"""Times every page, call and command on a small and a large installation, and prints the table."""

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import django
import requests
from django.urls import get_resolver, resolve

from benchmarks import timings_plan as plan
from benchmarks.intake import ten_page_pdfs
from benchmarks.ranking_data import large_history
from benchmarks.served import TABLE, corpus, median_ms, seconds
from tests.installation import Installation, until

PASSWORD = "uma-senha-comprida"
SUBJECTS = 300
Row = tuple[str, float]


def routes(patterns: Any = None, prefix: str = "") -> Iterator[tuple[str, list[str]]]:
    """Each path, with the methods that it may take."""
    for pattern in patterns or get_resolver().url_patterns:
        path = prefix + str(pattern.pattern)
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, path)
        else:
            yield path, list(getattr(getattr(pattern.callback, "cls", None), "calls", ["GET"]))


class Visitor:
    """An administrator, through the pages' session or the API's token."""

    def __init__(self, site: Installation, token: str, link: str) -> None:
        self._site, self._http = site, requests.Session()
        self._http.trust_env = False
        self.names: dict[str, Any] = {"token": token, "password": PASSWORD}
        form = self._http.get(site.url + link).url.removeprefix(f"{site.url}/")
        self.send("POST", form, dict.fromkeys(["new_password1", "new_password2"], PASSWORD))

    def send(self, method: str, path: str, body: dict[str, Any] | None = None) -> requests.Response:
        fields, is_call = self._filled(body or {}), path.startswith("api/")
        name = fields.pop("file", None)
        return self._http.request(
            method,
            f"{self._site.url}/{path.format(**self.names)}",
            headers={
                "Authorization": f"Token {self.names['token']}",
                "X-CSRFToken": self._http.cookies["triagem_csrf"],
                "Accept": "*/*" if method == "GET" else "application/json",
            },
            files={"file": (name, (self._site.home / name).read_bytes())} if name else None,
            allow_redirects=False,
            **{"json" if is_call and not name and method != "GET" else "data": fields},
        )

    def _filled(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._filled(item) for key, item in value.items()}
        return value.format(**self.names) if isinstance(value, str) else value


def prepare(home: Path, size: int) -> None:
    """A made-up history, and a tenth as many waiting, which are long judgments."""
    long = corpus("long-dev")
    files = {
        "history": (
            {"text": text, "subject_code": code} for _, text, (code,) in large_history(size, SUBJECTS)
        ),
        "waiting": ({"id": n, "text": long[n % len(long)]["text"]} for n in range(size // 10)),
    }
    for name, rows in files.items():
        (home / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for name, content in zip(("inicial", "outra", "terceira"), ten_page_pdfs(3), strict=True):
        (home / f"{name}.pdf").write_bytes(content)
    shutil.copyfile(TABLE, home / "table.csv")


def commands(site: Installation, lines: list[str]) -> Iterator[Row]:
    for line in lines:
        yield f"triagem {line}", 1000 * seconds(partial(site.run, *line.split()))


def reads(visitor: Visitor) -> Iterator[Row]:
    for route, methods in routes():
        key = "{petition}" if "petitions/<" in route else "1"
        path = re.sub(r"<\w+:code>", "7779", re.sub(r"<int:\w+>", key, route)).replace(
            "<slug:extension>", "html"
        )
        for query in plan.QUERIES.get(route, [""]) if "GET" in methods and "<" not in path else []:
            visit = partial(visitor.send, "GET", full := f"{path}?{query}".rstrip("?"))
            if (first := visit()).status_code == 200:
                yield f"GET {full}", median_ms(visit, 1 if "Content-Disposition" in first.headers else 5)


def writes(site: Installation, visitor: Visitor) -> Iterator[Row]:
    for line, body in plan.WRITES:
        visitor.names["queued"] = site.query("select max(id) from training_run")[0][0]
        answers = []
        took = seconds(lambda: answers.append(visitor.send(*line.split(), body)))  # noqa: B023
        if answers[0].ok:
            yield line, 1000 * took
        else:
            print(f"{line}: {answers[0].status_code} {answers[0].text[:200]}", file=sys.stderr)


def measure(size: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home, Installation(home) as site:
        prepare(site.home, size)
        rows = [
            ("triagem user add, on an empty folder", 1000 * seconds(partial(site.run, "user", "add", "a")))
        ]
        rows += commands(site, plan.SET_UP)
        *_, link, token = site.run("user", "add", "ana", "--role", "admin", "--token").stdout.splitlines()
        rows.append(
            ("triagem serve, until it answers", 1000 * seconds(partial(site.serve, "--processes", 1)))
        )
        visitor = Visitor(site, token, link)
        visitor.names["petition"] = visitor.send("POST", "api/v1/petitions/", plan.UPLOAD).json()["id"]
        visitor.names["text"] = corpus("long-dev")[0]["text"]
        until(lambda: not site.query("select 1 from petitions_petition where step != '' limit 1"), 900, 0.5)
        site.kill(site.processes[-1])
        rows += commands(site, plan.COMMANDS)
        site.serve("--no-workers", "--processes", 1)  # So that the work that one call queues slows no other.
        visitor.send("POST", "api/v1/classify/", {"text": plan.TEXT})
        return dict([*rows, *reads(visitor), *writes(site, visitor)])


def untimed(timed: list[str]) -> list[str]:
    calls = [line.partition(" ")[::2] for line in timed if not line.startswith("triagem")]
    seen = {
        (method, resolve("/" + re.sub(r"{\w+}", "1", path).partition("?")[0]).route) for method, path in calls
    }
    return [
        f"{method} {route}" if route.startswith("api/") else route
        for route, methods in routes()
        for method in methods
        if (method, route) not in seen and (route.startswith("api/") or ("POST", route) not in seen)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2000, 20_000], help="decided cases")
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(TRIAGEM_HOME=home, DJANGO_SETTINGS_MODULE="webapp.settings")
        django.setup()
        columns = [measure(size) for size in sizes]
    print(
        "| Milliseconds | "
        + " | ".join(f"{size:,}" for size in sizes)
        + " |\n| --- |"
        + " ---: |" * len(sizes)
    )
    for name in sorted(columns[-1], key=lambda name: -columns[-1][name]):
        cells = (f"{column[name]:,.0f}" if name in column else "" for column in columns)
        print(f"| `{name.replace(' ', ' /', not name.startswith('triagem'))}` | {' | '.join(cells)} |")
    print("\nNot timed: " + ", ".join(f"`{route}`" for route in untimed(list(columns[-1]))))


if __name__ == "__main__":
    main()
