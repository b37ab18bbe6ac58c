"""Words recovered and CPU time per scanned page: python -m benchmarks.ocr"""

import argparse
import json
import os
import re
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from classifier.reading.files import read_file
from tests import documents

PETITIONS = Path(__file__).with_name("ranking_petitions.jsonl")
ANGLES = {"upright": 0, "skewed 2°": 2, "sideways, left": 90.5, "sideways, right": 269.5, "upside down": 181}
DPI = 200


def full_pages(count: int) -> list[str]:
    """The first page of each of the model-written petitions, with no empty lines to lighten it."""
    texts = (json.loads(row)["text"] for row in PETITIONS.read_text(encoding="utf-8").splitlines())
    pages = (documents.paginate(re.sub(r"\n+", "\n", text))[0] for text in texts)
    return ["\n".join(lines) for lines in pages if len(lines) == documents.LINES_PER_PAGE][:count]


def office_scan(text: str, angle: float, random: np.random.Generator) -> bytes:
    """A PDF of the page as a JPEG: a little out of focus, on grey paper, with sensor noise."""
    sharp = documents.page_images(documents.pdf(text), DPI, angle)[0]
    levels = np.asarray(sharp.filter(ImageFilter.GaussianBlur(0.7))) * 0.85 + 20
    noisy = np.clip(levels + random.normal(0, 10, levels.shape), 0, 255).astype(np.uint8)
    return documents.Sheets().scanned([Image.fromarray(noisy)]).save()


def words(text: str) -> Counter[str]:
    """Case and accents count."""
    return Counter(re.findall(r"[^\W_]+", text))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=10, help="for each orientation")
    pages = full_pages(parser.parse_args().pages)
    os.environ["OMP_THREAD_LIMIT"] = "1"  # As in the reading process.
    random = np.random.default_rng(0)
    total = sum(words(text).total() for text in pages)
    print(f"{len(pages)} pages of {total // len(pages)} words at {DPI} dpi, from the PDF to clean text\n")
    print("| Scan | Words recovered | Worst page | CPU seconds a page |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "scan"
        path.write_bytes(documents.scan("Carrega o modelo."))
        read_file(path)  # A worker loads Tesseract once, not for each page.
        for name, angle in ANGLES.items():
            recovered, shares, seconds = 0, [], 0.0
            for text in pages:
                path.write_bytes(office_scan(text, angle, random))
                start = time.process_time()
                found = read_file(path).text
                seconds += time.process_time() - start
                right = (words(text) & words(found)).total()
                recovered += right
                shares.append(right / words(text).total())
            print(f"| {name} | {recovered / total:.1%} | {min(shares):.1%} | {seconds / len(pages):.2f} |")


if __name__ == "__main__":
    main()
