"""Each of the workbench's flows, by keyboard."""

import pytest
from playwright.sync_api import expect

from tests import browser, documents, texts
from tests.installation import until

THREE = {"1.pdf": documents.pdf(texts.CREDIT_LISTING), "2.txt": texts.EVICTION, "3.txt": texts.OVERTIME}


class Desk:
    """A clerk at the workbench, with three petitions waiting."""

    def __init__(self, court, api, window):
        self.api, self.page = api, window(court, api.password_link)
        self.keys = [api.upload(content, name) for name, content in THREE.items()]
        self.suggested = [[one["code"] for one in api.settled(key)["subjects"]] for key in self.keys]
        self.page.goto("/review/")
        self.shows("1.pdf")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, key, words):
        self.press(key)
        self.page.keyboard.type(words)
        self.press("Enter")
        expect(self.page.locator("#picker")).to_be_hidden()

    def shows(self, name):
        expect(self.page.locator(".case[data-id] h1")).to_have_text(name)

    def stored(self, number, field="decision"):
        return until(
            lambda: self.page.wait_for_timeout(20) or self.api.petition(self.keys[number - 1])[field]
        )


@pytest.fixture
def desk(court, hire, window):
    return Desk(court, hire(), window)


def test_digits_complements_undo_skip_and_closing(desk):
    desk.press("2", "Shift+Digit3", "Shift+Digit4", "-")
    desk.pick("+", "7781")
    desk.press("Enter")
    desk.shows("2.txt")
    _, second, third, *_ = desk.suggested[0]
    assert (desk.stored(1)["main"], desk.stored(1)["complements"]) == (
        second,
        list(dict.fromkeys([third, "7781"])),
    )

    desk.press("z")
    desk.shows("1.pdf")
    assert desk.api.petition(desk.keys[0])["state"] == "ready"
    desk.press("p")
    desk.shows("2.txt")
    desk.press("x")
    desk.shows("3.txt")
    desk.press("Enter")
    desk.page.get_by_role("button", name="Voltar às que você pulou (1)").press("Enter")
    desk.shows("1.pdf")
    assert (desk.stored(2)["kind"], desk.stored(3)["main"]) == ("closed", desk.suggested[2][0])


def test_reading_browsing_ranking_within_an_area_and_the_case_number(desk):
    page = desk.page
    expect(page.get_by_text("AÇÃO DECLARATÓRIA").first).to_be_in_viewport()
    expect(page.get_by_text("EXCELENTÍSSIMO").first).not_to_be_in_viewport()
    desk.press("d")
    expect(page.get_by_text("DOS PEDIDOS")).to_be_in_viewport()
    desk.press("b")
    page.keyboard.type("crediario")
    expect(page.locator(".found")).to_have_text("1/2")
    desk.press("Enter")
    expect(page.locator(".found")).to_have_text("2/2")
    desk.press("Escape", "o")
    expect(page.locator("iframe")).to_be_visible()
    desk.press("o", "c")
    expect(page.locator("#last")).to_have_text("Copiado: 6226")
    desk.press("?")
    expect(page.locator("#help")).to_be_visible()
    desk.press("Escape")

    desk.pick("a", "899")
    expect(page.locator(".option .path").first).to_contain_text("DIREITO CIVIL")
    desk.press("/")
    for code in ("1156", "6220", "7779"):
        expect(page.locator("#picks [aria-selected]")).to_have_attribute("data-code", code)
        desk.press("Enter" if code == "7779" else "ArrowRight")
    expect(page.locator(".chosen")).to_have_text("7779")

    for number, outcome in (("123", page.locator("#toasts .error")), (texts.case_number(5), None)):
        desk.press("Escape", "n")
        page.keyboard.type(number)
        desk.press("Enter")
        if outcome:
            expect(outcome).to_contain_text("não é um número de processo válido")
    assert desk.stored(1, "case_number") == texts.case_number(5)
    expect(page.locator(".chosen")).to_have_text("7779")


def test_asking_a_reviewer_who_then_decides(desk, court, hire, window):
    desk.press("r")
    desk.page.keyboard.type("Consumo ou civil?")
    desk.press("Enter")
    desk.shows("2.txt")
    assert desk.stored(1, "referral") == "escalated"
    page = window(court, hire("reviewer").password_link)
    page.goto("/review/?lane=referred")
    expect(page.get_by_text("Consumo ou civil?")).to_be_visible()
    page.keyboard.press("m")
    page.keyboard.type("Consumo.")
    page.keyboard.press("Enter")
    expect(page.locator(".remark")).to_have_count(2)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nada para revisar")).to_be_visible()
    assert desk.stored(1)["main"] == "6226"


def test_a_decision_made_after_the_session_expired_is_saved_on_signing_in(desk):
    desk.page.context.clear_cookies()
    desk.press("2", "Enter")
    desk.page.locator("#toasts").get_by_role("link", name="Entrar").click()
    assert desk.api.petition(desk.keys[0])["decision"] is None
    desk.page.fill("[name=username]", desk.api.name)
    desk.page.fill("[name=password]", browser.PASSWORD)
    desk.press("Enter")
    assert desk.stored(1)["main"] == desk.suggested[0][1]


def test_a_lost_connection_delays_a_decision_and_a_stale_tab_is_told_so(desk):
    desk.page.context.set_offline(True)
    desk.press("Enter")
    expect(desk.page.locator("#connection")).to_be_visible()
    desk.page.context.set_offline(False)
    assert desk.stored(1)["main"] == "6226"
    desk.shows("2.txt")
    desk.api.post(f"petitions/{desk.keys[1]}/decision/", json={"main": "11000"}).raise_for_status()
    desk.press("Enter")
    expect(desk.page.locator("#toasts .error")).to_contain_text("nada foi sobrescrito")
    assert desk.stored(2)["main"] == "11000"


def test_enter_on_a_settled_petition_moves_on_and_changes_nothing(desk):
    desk.press("x")
    assert desk.stored(1)["kind"] == "closed"
    desk.page.goto(f"/petitions/{desk.keys[0]}/")
    desk.shows("1.pdf")
    desk.press("Enter")
    desk.shows("2.txt")
    assert desk.api.petition(desk.keys[0])["revision"] == 1


def test_a_blind_second_review_and_its_adjudication(desk, court, hire, window):
    admin = window(court, hire("admin").password_link)

    def sample(percent):
        admin.goto("/settings/")
        admin.fill("[name=second_review_percent]", percent)
        admin.keyboard.press("Enter")
        expect(admin.get_by_text("Alterações salvas")).to_be_visible()

    sample("100")
    desk.press("2", "Enter")
    assert desk.stored(1, "referral") == "second"
    sample("0")
    for decisions_shown, referral in ((0, "disputed"), (2, None)):
        page = window(court, hire("reviewer").password_link)
        page.goto("/review/?lane=referred")
        expect(page.locator(".case[data-id] h1")).to_have_text("1.pdf")
        expect(page.locator(".decision")).to_have_count(decisions_shown)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Nada para revisar")).to_be_visible()
        assert desk.api.petition(desk.keys[0])["referral"] == referral
    assert (desk.stored(1)["kind"], desk.stored(1)["main"]) == ("adjudicated", "6226")


def test_confirming_a_group_but_one(court, hire, window):
    api = hire()
    keys = [api.settled(api.upload(texts.SICK_PAY + "." * number))["id"] for number in range(3)]
    page = window(court, api.password_link)
    page.goto("/review/groups/?threshold=70")
    page.locator(".members input").first.press("Space")
    page.get_by_role("button", name="Confirmar as marcadas").press("Enter")
    expect(page.get_by_text("2 petições foram confirmadas")).to_be_visible()
    assert sorted(api.petition(key)["state"] for key in keys) == ["decided", "decided", "ready"]
