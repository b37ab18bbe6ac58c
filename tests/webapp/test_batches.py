import csv
import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command

from tests import documents, texts
from tests.webapp import calls
from webapp.batches import loading
from webapp.batches.models import Batch, Item
from webapp.petitions import originals
from webapp.petitions.models import Petition
from webapp.review.models import Decision


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def table(*rows, encoding="utf-8"):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=";").writerows(rows)
    return buffer.getvalue().encode(encoding)


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


@pytest.fixture
def send(admin, work):
    def send(files, run=True, **fields):
        sent = [calls.file(content, name) for name, content in files.items()]
        key = admin.api.post("/api/v1/batches/", {"file": sent, **fields}).json()["id"]
        if run:
            work()
        return admin.api.get(f"/api/v1/batches/{key}/").json()

    return send


def act(admin, batch, action, **body):
    return admin.api.post(f"/api/v1/batches/{batch['id']}/{action}/", body, content_type="application/json")


def decided():
    return dict(Petition.objects.filter(state="decided").values_list("name", "decision__main"))


def test_a_zip_becomes_petitions_with_counts_and_reasons(send):
    inside = {"a/1.pdf": documents.pdf(texts.EVICTION), "2.txt": texts.OVERTIME, "copia.txt": texts.OVERTIME}
    batch = send(
        {"lote.zip": zipped(inside | {"vazio.pdf": "", "~$2.docx": "x", "mais.zip": zipped({"a": "b"})})}
    )
    assert (batch["states"]["ready"], batch["duplicates"], batch["total"], batch["working"]) == (
        2,
        1,
        5,
        False,
    )
    assert [(one["name"], "vazio" in one["error"]) for one in batch["failures"]] == [("vazio.pdf", True)]
    assert [one["name"] for one in batch["rejections"]] == ["mais.zip"]


def test_a_history_as_a_spreadsheet_saves_it_comes_in_whole(send):
    long = texts.EVICTION + " Mais." * 35_000
    rows = [
        ["Relatório de processos"], [], ["ID", "Texto", "Assunto", "Vara", "Segredo de justiça"],
        ["a", texts.lost_luggage(1), "7779.0", "", "não"], [],
        ["b", long, "locação de imóvel > despejo por inadimplemento", "2ª Vara", "SIM"],
        ["c", texts.lost_luggage(2), "Indenização por Dano Moral", "", ""],
        ["d", texts.lost_luggage(3), "", "2ª VARA", ""],
    ]  # fmt: skip
    batch = send({"h.csv": table(*rows, encoding="cp1252")})
    a, b, c, d = Petition.objects.order_by("name")
    assert (a.decision.main, b.decision.main, d.state) == ("7779", "14915", "ready")
    assert (b.sealed, len(b.content.text) > 200_000, b.unit, b.unit.name) == (True, True, d.unit, "2ª Vara")
    assert {"7779", "10433", "9992"} <= set(c.decision.candidates)
    assert batch["notes"]["ambiguous"] == {"Indenização por Dano Moral": 1}


def test_rows_may_name_files_and_a_cover_still_seals_them(send):
    history = table(["arquivo", "assunto"], ["UM.PDF", "14915"], ["falta.pdf", "7779"])
    files = {
        "h.csv": history,
        "docs/um.pdf": documents.pje_pdf(texts.EVICTION, sealed=True),
        "solta.txt": texts.OVERTIME,
    }
    batch = send({"tudo.zip": zipped(files)})
    assert decided() == {"docs/um.pdf": "14915"}
    assert Petition.objects.get(state="decided").sealed is True
    assert (batch["states"]["ready"], "falta.pdf" in batch["rejections"][0]["error"]) == (1, True)


def test_rejected_rows_come_back_as_a_file_that_imports_once_corrected(admin, send):
    batch = send(
        {
            "h.csv": table(
                ["id", "texto", "assunto"],
                ["a", texts.EVICTION, "14915"],
                ["=b", texts.OVERTIME, "Nada Disso"],
            )
        }
    )
    assert batch["rejections"][0]["error"].startswith("Linha ")
    returned = admin.api.get(f"/api/v1/batches/{batch['id']}/rejected/").getvalue()
    assert b'"\'=b"' in returned
    send({"h2.csv": returned.replace(b'"Nada Disso"', b'"13769"')})
    assert decided() == {"a": "14915", "=b": "13769"}


def test_importing_again_adds_nothing_though_one_text_may_serve_two_cases(send):
    text = texts.lost_luggage(1)
    rows = [
        {"id": "a", "subject_code": 4832},
        {"id": "b", "subject_code": 4832},
        {"subject_code": 7779},
        {"id": "q"},
    ]
    history = lines(*({"text": text} | row for row in rows))
    send({"h.jsonl": history})
    before = list(Petition.objects.order_by("pk").values())
    assert (len(before), send({"renamed.jsonl": history})["duplicates"]) == (4, 4)
    assert list(Petition.objects.order_by("pk").values()) == before


def test_columns_are_previewed_and_can_be_changed_before_anything_is_imported(admin, send, work):
    batch = send(
        {"h.csv": table(["id", "texto", "assunto", "certo"], ["a", texts.EVICTION, "7779", "14915"])},
        check_columns=True,
    )
    (found,) = batch["tables"]
    assert (batch["stage"], found["columns"]["subject"], Petition.objects.count()) == (
        "mapping",
        "assunto",
        0,
    )
    assert act(admin, batch, "columns", columns={found["id"]: {"text": "nenhuma"}}).status_code == 400
    act(admin, batch, "columns", columns={found["id"]: found["columns"] | {"subject": "certo"}})
    work()
    assert decided() == {"a": "14915"}


def test_a_batch_is_cancelled_and_resumed(admin, send, work):
    batch = send({f"{n}.txt": texts.lost_luggage(n) for n in range(3)}, run=False)
    loading.work_on_next()
    assert act(admin, batch, "cancel").json()["states"]["failed"] == 3
    work()
    assert not Petition.objects.filter(state="ready").exists()
    act(admin, batch, "retry")
    work()
    assert Petition.objects.filter(state="ready").count() == 3


def test_an_interrupted_import_resumes_without_losing_or_repeating_a_row(send, work, monkeypatch):
    monkeypatch.setattr(loading, "ROWS_AT_ONCE", 2)
    rows = [{"id": n, "text": texts.lost_luggage(n), "subject_code": 4832 if n else 999999} for n in range(5)]
    send({"h.jsonl": lines(*rows)}, run=False)

    def die():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        loading.work_on_next(on_progress=die)
    assert len(decided()) == 1
    Batch.objects.update(lease_until=None)
    work()
    assert (len(decided()), Batch.objects.get().duplicates, Batch.objects.get().rejections.count()) == (
        4,
        0,
        1,
    )


def test_withdrawing_takes_back_all_but_what_people_decided(
    admin, send, work, django_capture_on_commit_callbacks
):
    history = lines({"id": "old", "text": texts.HEALTH_PLAN, "subject_code": 12489})
    batch = send({"h.jsonl": history, "kept.txt": texts.EVICTION, "gone.txt": texts.lost_luggage(77)})
    calls.decide(admin, Petition.objects.get(name="kept.txt"), "14915")
    original = originals.path_of(Petition.objects.get(name="gone.txt").digest)
    act(admin, batch, "withdraw")
    with django_capture_on_commit_callbacks(execute=True):
        work()
    assert (decided(), Petition.objects.count(), original.exists()) == ({"kept.txt": "14915"}, 1, False)
    assert (Batch.objects.get().stage, Item.objects.count()) == ("withdrawn", 0)


def test_a_later_import_corrects_an_earlier_one_but_never_a_person(admin, send, work):
    def history(code):
        return {
            "h.jsonl": lines(*({"id": name, "text": texts.EVICTION, "subject_code": code} for name in "ab"))
        }

    send(history(7779))
    calls.decide(admin, Petition.objects.get(name="b"), "9593", revision=1)
    correction = send(history(14915))
    assert decided() == {"a": "14915", "b": "9593"}
    act(admin, correction, "withdraw")
    work()
    assert decided() == {"a": "7779", "b": "9593"}


def test_the_command_goes_on_past_bad_files_and_previews_without_importing(tmp_path, capsys):
    (history := tmp_path / "h.jsonl").write_text(
        lines({"id": "a", "text": texts.EVICTION, "subject_code": 14915}) + "\n{broken"
    )
    call_command("import", history, "--preview")
    assert ("subject_code" in capsys.readouterr().out, Batch.objects.count()) == (True, 0)
    call_command("import", tmp_path / "missing.pdf", history)
    printed = capsys.readouterr().out
    assert (decided(), "missing.pdf" in printed, "Linha 2" in printed) == ({"a": "14915"}, True, True)
    with pytest.raises(CommandError):
        call_command("import", tmp_path / "missing.pdf")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "jsonl"])
def test_an_export_imports_back_to_the_same_decisions(admin, ready, send, kind):
    petition = ready(admin, texts.EVICTION, "=1+1.txt", number=texts.case_number(3), sealed=True)
    calls.decide(admin, petition, "14915", complements=["9593", "11000"])
    exported = admin.api.get("/api/v1/export/", {"type": kind, "contents": "texts"}).getvalue()
    admin.api.delete(f"/api/v1/petitions/{petition.pk}/")
    send({f"e.{kind}": exported})
    back = Decision.objects.get()
    assert (back.main, back.complements, back.petition.name) == ("14915", ["9593", "11000"], "=1+1.txt")
    assert (back.petition.case_number, back.petition.sealed) == (texts.case_number(3), True)
    assert back.petition.content.text == texts.EVICTION.strip()


def test_an_anonymised_export_has_no_names_numbers_or_sealed_cases(admin, ready):
    text = texts.lost_luggage(1).replace("FULANO EXEMPLO,", "JOAQUIM BARRETO LEMOS, CPF 123.456.789-09,")
    calls.decide(admin, ready(admin, text, "Joaquim.txt", number=texts.case_number(3)), "4832")
    calls.decide(admin, ready(admin, texts.ALIMONY), "6239")
    (row,) = (
        admin.api.get("/api/v1/export/", {"contents": "anonymised"}).getvalue().decode().lower().splitlines()
    )
    assert "bagagem" in row
    assert not any(private in row for private in ("joaquim", "lemos", "123.456", "0000003"))


def test_withdrawing_leaves_what_a_later_batch_or_a_clerk_also_sent(admin, clerk, send, work):
    rows = [{"id": n, "text": texts.lost_luggage(n), "subject_code": 4832} for n in range(3)]
    first = send({"h.jsonl": lines(*rows[:2]), "a.txt": texts.EVICTION})
    second = send({"h.jsonl": lines(*rows[1:])})
    key = calls.upload(clerk, texts.EVICTION).json()["id"]
    for batch, left in ((first, {"1": "4832", "2": "4832"}), (second, {})):
        act(admin, batch, "withdraw")
        work()
        assert (decided(), calls.get(clerk, key).status_code) == (left, 200)


def test_a_cancelled_row_that_comes_again_with_a_subject_is_decided(admin, send):
    row = {"id": "a", "text": texts.EVICTION}
    batch = send({"h.jsonl": lines(row)}, run=False)
    loading.work_on_next()
    act(admin, batch, "cancel")
    send({"h.jsonl": lines(row | {"subject_code": 14915})})
    assert (decided(), Petition.objects.get().sealed) == ({"a": "14915"}, False)


def test_a_preview_imports_nothing_even_without_a_table(tmp_path, capsys):
    (file := tmp_path / "a.txt").write_text(texts.EVICTION)
    call_command("import", file, "--preview")
    assert (Petition.objects.count(), "Arquivos de petição: 1" in capsys.readouterr().out) == (0, True)


def test_a_name_that_fits_a_sealed_namesake_seals_unless_the_text_is_clearly_an_adults_crime(send):
    accounts = {
        "adult": "O Ministério Público oferece denúncia contra o réu, incurso no art. 33 da Lei 11.343/2006, "
        "preso em flagrante por trazer consigo porções de cocaína para venda, em tráfico de drogas.",
        "child": "O Ministério Público oferece representação contra o adolescente por ato infracional "
        "análogo ao tráfico de drogas, e pede medida socioeducativa de internação, pelo art. 122 do ECA.",
        "unclear": "Segue o documento conforme combinado ontem.",
    }
    rows = (
        {"id": name, "text": text, "subject_code": 3608, "namesakes": [9859]}
        for name, text in accounts.items()
    )
    send({"h.jsonl": lines(*rows)})
    assert dict(Petition.objects.values_list("name", "sealed")) == {
        "adult": False,
        "child": True,
        "unclear": True,
    }
