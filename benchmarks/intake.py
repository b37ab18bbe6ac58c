"""From upload to suggestions, through a served installation: python -m benchmarks.intake"""

import argparse
import itertools
import re
import statistics
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import pypdfium2

from benchmarks.served import TABLE, corpus, seconds
from tests import documents
from tests.installation import Api, Installation, family_of, until
from tests.reference import SHARED

PAGES = 10
DISTINCT = 200


def ten_page_pdfs(count: int = DISTINCT) -> list[bytes]:
    """Judgments from the long corpus, typeset with PJe's stamp on each page."""
    texts = [row["text"] for row in corpus("long-train")]
    pdfs = []
    for number in range(count):
        pages = documents.paginate("\n".join(texts[5 * number : 5 * number + 5]))[:PAGES]
        pdfs.append(
            documents.pdf("\f".join("\n".join(page) for page in pages), footer=documents.pje_footer())
        )
    return pdfs


def endless(pdfs: list[bytes]) -> Iterator[bytes]:
    """A closing comment makes each copy a different file."""
    return (pdf + b"%% copy %d\n" % number for number, pdf in enumerate(itertools.cycle(pdfs)))


def extract(pdfs: list[bytes]) -> None:
    for content in pdfs:
        for page in pypdfium2.PdfDocument(content):
            page.get_textpage().get_text_range()


def megabytes(pid: int) -> float:
    """Proportional set size, summed over all the installation's processes."""
    total = 0
    for one in family_of(pid):
        with suppress(OSError):
            total += sum(
                map(int, re.findall(r"^Pss: +(\d+)", Path(f"/proc/{one}/smaps_rollup").read_text(), re.M))
            )
    return total / 1024


def single_upload(clerk: Api, content: bytes) -> float:
    start = time.perf_counter()
    assert clerk.settled(clerk.upload(content, "uma.pdf"), every=0.03)["state"] == "ready"
    return time.perf_counter() - start


def spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.2f} s, worst {max(times):.2f} s of {len(times)}"


def as_a_zip(site: Installation, admin: Api, clerk: Api, files: Iterator[bytes], count: int) -> float:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w") as archive:
            for number in range(count):
                archive.writestr(f"{number}.pdf", next(files))
        file.seek(0)
        start, singles, peak = time.perf_counter(), [], 0.0
        key = admin.post("batches/", files={"file": ("lote.zip", file)}).json()["id"]
    while (batch := admin.get(f"batches/{key}/").json())["working"]:
        singles.append(single_upload(clerk, next(files)))
        peak = max(peak, megabytes(site.processes[0].pid))
        time.sleep(1)
    rate = count / (time.perf_counter() - start)
    assert batch["states"]["ready"] == count, batch
    print(f"{count} files in a ZIP: {rate:.1f} a second; peak memory {peak:.0f} MB")
    print(f"  a clerk's upload meanwhile: {spread(singles)}", flush=True)
    return rate


def one_by_one(admin: Api, files: Iterator[bytes], count: int) -> None:
    start = time.perf_counter()
    for number in range(count):
        admin.upload(next(files), f"{number}.pdf")
    waiting = ("petitions/?page_size=1&state=queued", "petitions/?page_size=1&state=processing")
    until(lambda: not any(admin.get(url).json()["results"] for url in waiting), seconds=3600, every=0.3)
    assert not admin.get("petitions/?state=failed").json()["results"]
    print(f"{count} files, one call each: {count / (time.perf_counter() - start):.1f} a second", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 10_000])
    sizes = parser.parse_args().sizes
    pdfs = ten_page_pdfs()
    files = endless(pdfs)
    bare = len(pdfs) / seconds(lambda: extract(pdfs))
    print(f"bare pdfium extraction: {bare:.0f} files a second on one core")
    with tempfile.TemporaryDirectory() as home, Installation(home) as site:
        site.run("subjects", "import", TABLE)
        site.run("import", SHARED / "corpus" / "claims-train.jsonl.gz")
        site.run("train")
        admin, clerk = site.person("ana", "--role", "admin"), site.person("caio")
        site.serve()
        single_upload(clerk, next(files))
        time.sleep(3)
        print(f"one upload when idle: {spread([single_upload(clerk, next(files)) for _ in range(20)])}")
        for count in sizes:
            rate = as_a_zip(site, admin, clerk, files, count)
            print(f"  {rate / bare:.2f} of bare extraction on one core")
        one_by_one(admin, files, sizes[0])


if __name__ == "__main__":
    main()
