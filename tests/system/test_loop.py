from playwright.sync_api import expect

from tests import browser, documents, texts
from tests.installation import Api, until

AGAINST_THE_GUIDE = "9596"


def drop(page, files):
    page.set_input_files(
        "#upload [type=file] >> nth=0", [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()]
    )


def test_from_the_first_run_to_a_model_that_learned_from_corrections(fresh, window):
    fresh.serve("--no-workers")
    page = window(fresh)
    page.goto(fresh.first_run_link)
    page.get_by_label("Justiça Estadual").check()
    page.fill("[name=username]", "ana")
    browser.set_password(page)

    drop(
        page,
        {
            "a.pdf": documents.pdf(texts.CREDIT_LISTING),
            "b.docx": documents.docx(texts.EVICTION),
            "c.pdf": b"",
        },
    )
    expect(page.locator(".tag.queued")).to_have_count(3)
    expect(page.get_by_text("Nenhum processador")).to_be_visible()
    fresh.start("worker")
    expect(page.locator(".tag.ready")).to_have_count(2)
    expect(page.get_by_text("O arquivo está vazio")).to_be_visible()
    expect(page.get_by_text("Nenhum processador")).to_be_hidden()

    page.click("#go-review")
    expect(page.locator(".option").first).to_contain_text("6226")
    expect(page.locator(".text .for-1").first).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(".case h1")).to_have_text("b.docx")
    page.keyboard.press("/")
    page.keyboard.type("cobranca de alugueis sem despejo")
    page.keyboard.press("Enter")
    expect(page.locator(".chosen")).to_have_text("11000")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nada para revisar")).to_be_visible()
    api = Api(fresh.url, fresh.run("user", "token", "ana").stdout.strip())
    decided = api.get("petitions/?state=decided").json()["results"]
    assert {row["name"]: row["decision"]["main"] for row in decided} == {"a.pdf": "6226", "b.docx": "11000"}

    page.goto("/")
    for key in [api.upload(texts.lost_luggage(number)) for number in range(30)]:
        assert api.settled(key)["subjects"][0]["code"] != AGAINST_THE_GUIDE
        api.post(f"petitions/{key}/decision/", json={"main": AGAINST_THE_GUIDE}).raise_for_status()
    page.goto("/models/")
    page.click("#train")
    expect(page.locator("tbody .tag.decided")).to_be_visible()
    assert api.settled(api.upload(texts.lost_luggage(30)))["subjects"][0]["code"] == AGAINST_THE_GUIDE


def test_a_history_is_previewed_imported_and_withdrawn_in_the_browser(court, hire, window):
    page = window(court, hire("admin").password_link)
    page.goto("/batches/")
    rows = ["Peça;Matéria", f'"{texts.lost_luggage(41)}";4832', f'"{texts.lost_luggage(42)}";inexistente']
    drop(
        page,
        {"historico.csv": "\n".join(rows).encode("cp1252"), "solta.txt": texts.lost_luggage(43).encode()},
    )
    page.get_by_label("Texto da petição").select_option("Peça")
    page.get_by_label("Assunto principal").select_option("Matéria")
    page.get_by_role("button", name="Importar").click()
    expect(page.get_by_text("Concluído")).to_be_visible()
    expect(page.locator("#count-decided strong, #count-ready strong")).to_have_text(["1", "1"])
    with page.expect_download() as download:
        page.click("#rejected")
    assert "inexistente" in download.value.path().read_text()
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#withdraw")
    until(lambda: page.get_by_text("Retirado", exact=True).count())
    expect(page.locator("#count-decided strong, #count-ready strong")).to_have_text(["0", "0"])
