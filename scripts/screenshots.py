"""Retakes the pictures in docs/images, on a throwaway installation with model-written petitions.

python -m scripts.screenshots
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, Page, expect

from tests import browser
from tests.classifier.ranking.petitions import LUGGAGE
from tests.installation import Installation

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
LARGEST = 120_000
PATIENCE = 120_000


def keep(page: Page, name: str, height: int = 768) -> None:
    """Saves the top of the window, in 256 colours to keep the file small."""
    page.mouse.move(0, 0)
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": 1366, "height": height}, animations="disabled")
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    path = IMAGES / f"{name}.png"
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(path, optimize=True)
    if path.stat().st_size > LARGEST:
        raise SystemExit(f"{path} has more than {LARGEST} bytes.")


def sign_in(chromium: Browser, court: Installation, name: str, role: str) -> Page:
    page: Page = browser.open_page(chromium, court.url, court.person(name, "--role", role).password_link)
    page.set_default_timeout(PATIENCE)
    return page


def petitions(page: Page) -> None:
    page.goto("/")
    page.get_by_role("button", name="Experimentar com petições de exemplo").click()
    page.wait_for_selector(".petitions")
    expect(page.locator(".petitions .skeleton")).to_have_count(0, timeout=PATIENCE)
    keep(page, "petitions", 720)


def workbench(page: Page) -> None:
    page.goto("/review/")
    page.wait_for_selector(".option")
    keep(page, "workbench")
    page.keyboard.press("/")
    with page.expect_response(lambda answer: "sujo" in answer.url):
        page.get_by_role("combobox", name="Assunto principal").fill("nome sujo")
    page.wait_for_load_state("networkidle")
    keep(page, "picker", 340)
    page.keyboard.press("Escape")


def ask_reviewer(page: Page) -> None:
    page.keyboard.press("r")
    page.fill("#remark textarea", "O principal é a negativação ou o dano moral?")
    with page.expect_response(lambda answer: answer.url.endswith("/escalate/")):
        page.keyboard.press("Enter")


def groups(page: Page) -> None:
    page.goto("/")
    files = [
        {"name": f"inicial-{n}.txt", "mimeType": "text/plain", "buffer": LUGGAGE.petition(n).encode()}
        for n in (1, 2, 3)
    ]
    page.set_input_files("#upload [type=file]", files)
    expect(page.locator(".petitions tr", has_text=LUGGAGE.code)).to_have_count(3, timeout=PATIENCE)
    page.goto("/review/groups/?threshold=70")
    page.wait_for_selector(".members")
    keep(page, "groups")


def second_review(page: Page) -> None:
    page.goto("/review/?lane=referred")
    page.wait_for_selector(".remark")
    keep(page, "second-review")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home, Installation(home) as court, browser.chromium() as chromium:
        court.serve()
        clerk = sign_in(chromium, court, "ana", "clerk")
        for step in (petitions, workbench, ask_reviewer, groups):
            step(clerk)
        second_review(sign_in(chromium, court, "renato", "reviewer"))


if __name__ == "__main__":
    main()
