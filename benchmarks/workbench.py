"""A clerk's waits, beside Label Studio's: python -m benchmarks.workbench --label-studio VENV

The long corpus is really imported, half of it decided and trained on, and the rest ranked. Those rows are
then copied inside the SQLite database, search index included, up to each size.
"""

import argparse
import json
import re
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

import requests

from benchmarks import label_studio
from benchmarks.served import TABLE, corpus, median_ms
from tests import browser
from tests.installation import Api, Installation

WORD, COMMON_WORD = "bagagem", "autor"
ORIGINALS = 2000
# The tables to copy, each with its columns that hold ids.
COPIED = {
    "petitions_petition": ("id", "prediction_id", "decision_id"),
    "petitions_content": ("petition_id",),
    "petitions_prediction": ("id", "petition_id"),
    "review_decision": ("id", "petition_id"),
}
STRIDE = 10_000
# Resolves with the milliseconds from the key to the frame after the one that shows the next petition.
WATCH = """() => { window.painted = new Promise((done) => addEventListener("keydown", (key) => {
  const was = document.querySelector(".case").dataset.id;
  const look = () => requestAnimationFrame(() => {
    const now = document.querySelector(".case")?.dataset.id;
    if (now && now !== was) setTimeout(() => done(performance.now() - key.timeStamp)); else look();
  });
  look();
}, { once: true, capture: true })); }"""


def load(site: Installation, rows: list[dict[str, Any]]) -> None:
    site.run("subjects", "import", TABLE)
    halves = rows[0:ORIGINALS:2], [{"id": row["id"], "text": row["text"]} for row in rows[1:ORIGINALS:2]]
    for name, half in zip(("decided", "waiting"), halves, strict=True):
        (site.home / f"{name}.jsonl").write_text("\n".join(map(json.dumps, half)))
    site.run("import", "decided.jsonl")
    site.run("train")
    worker = site.start("worker")
    site.run("import", "waiting.jsonl", "--wait")
    site.kill(worker)
    with closing(sqlite3.connect(site.home / "triagem.sqlite3")) as database, database:
        for table in COPIED:
            database.execute(f"create table seed_{table} as select * from {table}")


def grow(site: Installation, size: int) -> None:
    with closing(sqlite3.connect(site.home / "triagem.sqlite3")) as database:
        (have,) = database.execute("select count(*) from petitions_petition").fetchone()
        for _ in range((size - have) // ORIGINALS):
            (offset,) = database.execute(
                f"select (max(id) / {STRIDE} + 1) * {STRIDE} from petitions_petition"
            ).fetchone()
            for table, keys in COPIED.items():
                columns = [row[1] for row in database.execute(f"pragma table_info({table})")]
                values = ", ".join(
                    f'"{name}" + {offset}' if name in keys else f'"{name}"' for name in columns
                )
                database.execute(f"insert into {table} select {values} from seed_{table}")
            database.commit()


def through_the_api(api: Api) -> dict[str, float]:
    def decide() -> None:
        petition = api.post("queue/next/").json()
        body = {"main": petition["subjects"][0]["code"]}
        api.post(f"petitions/{petition['id']}/decision/", json=body).raise_for_status()

    def listing(query: str) -> float:
        return median_ms(
            lambda: api.get("petitions/", params={"page_size": 50, "q": query}).raise_for_status()
        )

    return {
        "decide": median_ms(decide),
        "list": listing(""),
        "search": listing(WORD),
        "common": listing(COMMON_WORD),
    }


def through_the_pages(site: Installation, link: str) -> dict[str, float]:
    with browser.chromium() as chromium:
        page, paints = browser.open_page(chromium, site.url, link), []
        page.goto("/review/")
        page.wait_for_selector(".option")
        for _ in range(31):
            page.wait_for_timeout(400)
            page.evaluate(WATCH)
            page.keyboard.press("Enter")
            paints.append(page.evaluate("window.painted"))
        cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}

    http = requests.Session()
    http.trust_env = False
    http.cookies.update(cookies)
    http.headers.update({"X-CSRFToken": cookies["triagem_csrf"], "Accept": "application/json"})

    def decide() -> None:
        case = http.post(f"{site.url}/review/next/").text
        url, code = re.findall(r'data-url="(.*?)"', case)[0], re.findall(r'data-code="(.*?)"', case)[0]
        http.post(f"{site.url}{url}decide/", {"main": code}).raise_for_status()

    def listing(query: str) -> float:
        return median_ms(lambda: http.get(site.url, params={"q": query}).raise_for_status())

    times = {
        "decide": median_ms(decide),
        "list": listing(""),
        "search": listing(WORD),
        "common": listing(COMMON_WORD),
    }
    return times | {"paint": statistics.median(paints), "worst paint": max(paints)}


def report(title: str, times: dict[str, float], peer: dict[str, float]) -> None:
    cells = [
        f"{name} {ms:.1f}" + (f" ({peer[name] / ms:.1f}x)" if name in peer else "")
        for name, ms in times.items()
    ]
    print(f"{title}, ms: {'; '.join(cells)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--label-studio", type=Path, metavar="VENV", help="a virtual environment that has it")
    parser.add_argument("--sizes", type=int, nargs="+", default=[20_000, 200_000])
    options, rows, peer = parser.parse_args(), corpus("long-train"), {}
    if options.label_studio:
        peer = label_studio.measure(options.label_studio, rows[:ORIGINALS], options.sizes[0], WORD)
        report(f"Label Studio, {options.sizes[0]} tasks", peer, {})
    with tempfile.TemporaryDirectory() as home, Installation(home) as site:
        load(site, rows)
        for size in options.sizes:
            grow(site, size)
            clerk, server = site.person(f"clerk{size}"), site.serve()
            time.sleep(8)
            report(f"API, {size} petitions", through_the_api(clerk), peer)
            report(f"Pages, {size} petitions", through_the_pages(site, clerk.password_link), peer)
            site.kill(server)
            peer = {}


if __name__ == "__main__":
    main()
