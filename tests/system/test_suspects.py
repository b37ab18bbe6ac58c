"""The queue of labels in doubt, in a browser."""

from playwright.sync_api import expect

from tests.history import EVICTION, LUGGAGE, history


def test_a_reviewer_asks_for_a_search_and_answers_by_keyboard(court, window, tmp_path):
    (tmp_path / "history.jsonl").write_text(history({"luggage-0": EVICTION, "luggage-1": EVICTION}, each=40))
    reviewer = court.person("checker", "--role", "reviewer", "--unit", "Acervo")
    court.run("import", tmp_path / "history.jsonl", "--unit", "Acervo")
    page = window(court, reviewer.password_link)
    page.goto("/suspects/")
    page.get_by_role("button", name="Buscar agora").click()
    expect(page.locator(".question").first).to_be_focused()

    for key in ("2", "2", "ArrowUp", "1"):
        page.keyboard.press(key)
    expect(page.locator(".progress")).to_contain_text("A conferir: 0 · Mantidos: 1 · Corrigidos: 1")
    links = page.locator('[data-key="o"]').all()
    keys = [link.get_attribute("href").split("/")[2] for link in links]
    assert [reviewer.petition(key)["decision"]["main"] for key in keys] == [LUGGAGE, EVICTION]
    page.keyboard.press("Enter")
    expect(page.locator(".empty")).to_contain_text("Nenhum assunto duvidoso")
