"""Every page, in both themes, against axe-core's rules for WCAG 2.1 A and AA, at 1366×768."""

import json

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests import documents, texts
from tests.classifier.ranking.petitions import KINDS
from tests.installation import until

RULES = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    "resultTypes": ["violations"],
    "iframes": False,
}
CONTRAST = RULES | {"runOnly": ["color-contrast", "link-in-text-block"]}
PAGES = """/ /?q=inexistente /review/groups/?threshold=70 /review/second/ /try/ /subjects/
/subjects/7779/ /subjects/versions/1/ /batches/ /export/ /models/ /people/ /people/new/ /settings/
/audit/?action=uploaded /account/ /nowhere/ /dashboard/ /suspects/ /status/ /retention/ /integrations/
/models/1/ /models/runs/1/ /evaluation/ /evaluation/card/ /evaluation/1/ /evaluation/1/scores/
/evaluation/1/subjects/ /evaluation/1/confusion/"""


def faults(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = ["scrolls sideways"] if page.evaluate("document.documentElement.scrollWidth > innerWidth") else []
    for scheme, rules in (("dark", CONTRAST), ("light", RULES)):
        page.emulate_media(color_scheme=scheme)
        violations = page.evaluate("rules => axe.run(rules)", rules)["violations"]
        found += [f"{page.url} {scheme} {one['id']} {one['nodes'][0]['html'][:150]}" for one in violations]
    return found


def test_every_page_passes(fresh, window):
    fresh.serve()
    page, found = window(fresh), []
    for url in ("/sign-in/", fresh.first_run_link):
        page.goto(url)
        found += faults(page)

    api = fresh.person("ana", "--role", "admin")
    page = window(fresh, api.password_link)
    page.goto("/review/")
    page.wait_for_selector(".empty")
    found += faults(page)
    covered = documents.pje_pdf(texts.ALIMONY, subjects=["Protesto Indevido de Título"])
    waiting, decided, failed, *_ = keys = [
        api.upload(one) for one in (covered, texts.EVICTION, b"", texts.SICK_PAY, texts.SICK_PAY + ".")
    ]
    for key in keys:
        api.settled(key)
    api.post(f"petitions/{decided}/decision/", json={"main": "9593", "complements": ["11000"]})
    history = {
        "file": (
            "h.csv",
            "texto;assunto\nDespejo por falta de pagamento;Indenização por Dano Moral\nOutro;nada",
        )
    }
    for options in ({"check_columns": True}, {}):
        batch = api.post("batches/", files=history, data=options).json()["id"]
        until(lambda batch=batch: not api.get(f"batches/{batch}/").json()["working"])

    rows = [{"text": kind.summary(n), "subject_code": kind.code} for kind in KINDS for n in range(25)]
    (fresh.home / "history.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for command in (["import", "history.jsonl"], ["train"], ["evaluate"]):
        fresh.run(*command)

    cases = [f"/petitions/{key}/" for key in (f"{decided}/history", decided, failed, waiting)]
    for url in [*PAGES.split(), "/batches/1/", "/batches/2/", *cases]:
        assert page.goto(url).ok == (url != "/nowhere/"), url
        found += faults(page)
    for key, opened in (("/", "#picks li"), ("?", "#help"), ("r", "#remark")):
        page.keyboard.press(key)
        expect(page.locator(opened).first).to_be_visible()
        found += faults(page)
        page.keyboard.press("Escape")
    page.goto("/try/")
    page.fill("textarea", texts.OVERTIME)
    page.click(".primary")
    page.wait_for_selector(".option")
    assert found + faults(page) == []
