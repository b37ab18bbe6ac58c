from datetime import timedelta

import pytest
from django.utils import timezone

from classifier.archives import Problem as ArchiveProblem
from classifier.reading.reasons import Reason
from classifier.tabular.problems import Problem
from tests import documents, texts
from tests.webapp import calls
from webapp.accounts.models import Court
from webapp.jobs import heartbeats
from webapp.jobs.leases import MAX_ATTEMPTS, lease
from webapp.petitions import originals, reading
from webapp.petitions.models import Petition
from webapp.petitions.reasons import explain
from webapp.problems import describe


@pytest.mark.parametrize("build", [documents.pdf, documents.docx, str.encode])
def test_an_upload_is_queued_and_then_has_ranked_subjects(clerk, work, build):
    answer = calls.upload(clerk, build(texts.CREDIT_LISTING), "no-telling-extension.bin")
    assert (answer.status_code, answer.json()["state"], answer.json()["subjects"]) == (201, "queued", [])
    work()
    found = calls.get(clerk, answer.json()["id"]).json()
    assert (found["state"], found["error"]) == ("ready", None)
    first = found["subjects"][0]
    assert (first["code"], first["path"][0]) == ("6226", "DIREITO DO CONSUMIDOR")
    confidences = [subject["confidence"] for subject in found["subjects"]]
    assert confidences == sorted(confidences, reverse=True)


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "vazio"), (documents.pdf(texts.EVICTION)[:900], "incompleto"), (b"\0\1\2" * 99, "não é aceito")],
)
def test_a_file_that_cannot_be_read_fails_alone_in_portuguese_and_is_kept(clerk, work, content, words):
    bad, good = (calls.upload(clerk, one).json()["id"] for one in (content, texts.EVICTION))
    work()
    assert calls.get(clerk, bad).json()["state"] == "failed"
    assert words in calls.get(clerk, bad).json()["error"]
    assert calls.get(clerk, good).json()["state"] == "ready"
    assert clerk.pages.get(f"/petitions/{bad}/original/").getvalue() == content


def test_every_reason_and_problem_has_a_wording_of_its_own():
    assert len({explain(reason) for reason in Reason}) == len(Reason)
    for problem in [*Problem, *ArchiveProblem]:
        assert describe(problem, {"line": 7, "value": "9"}).startswith("Linha 7: ")


def test_the_same_file_for_the_same_case_is_linked_to_the_first(clerk, colleague, ready):
    first = ready(clerk, number=texts.case_number(1))
    for fields in ({}, {"case_number": texts.case_number(1)}):
        again = calls.upload(colleague, texts.CREDIT_LISTING, "copia.txt", **fields)
        assert (again.status_code, again.json()["id"]) == (200, first.pk)
    assert calls.upload(clerk, texts.CREDIT_LISTING, f"{texts.case_number(2)}.txt").status_code == 201


def test_a_duplicate_reveals_nothing_that_the_sender_may_not_see(clerk, colleague, person, ready):
    ready(clerk, sealed=True)
    assert calls.upload(colleague, texts.CREDIT_LISTING).status_code == 201
    assert calls.upload(person("far", units=["2ª Vara"]), texts.CREDIT_LISTING).status_code == 201


def test_sending_a_file_again_as_sealed_seals_the_first(clerk, ready):
    first = ready(clerk)
    assert calls.upload(clerk, texts.CREDIT_LISTING, sealed="true").json() | {
        "id": first.pk,
        "sealed": True,
    } == (calls.get(clerk, first).json())


def test_a_cover_becomes_fields_and_stays_out_of_the_text(clerk, ready):
    petition = ready(clerk, documents.pje_pdf(texts.EVICTION, subjects=["Protesto Indevido de Título"]))
    assert (petition.case_number, petition.branch, petition.sealed) == (
        documents.CASE_NUMBER,
        "estadual",
        False,
    )
    assert calls.get(clerk, petition).json()["declared_subjects"] == [
        {"name": "Protesto Indevido de Título", "codes": ["7781"]}
    ]
    assert "Protesto" not in petition.content.text
    assert "que não é a primeira sugestão" in clerk.pages.get(petition.get_absolute_url()).text


def test_a_cover_may_list_subjects_whose_names_have_commas(clerk, ready):
    declared = ["RMI - Renda Mensal Inicial, Reajustes e Revisões Específicas", "Protesto Indevido de Título"]
    petition = ready(clerk, documents.pje_pdf(texts.EVICTION, subjects=declared))
    assert [one["codes"] for one in calls.get(clerk, petition).json()["declared_subjects"]] == [
        ["6119"],
        ["7781"],
    ]


def test_a_case_number_is_validated_and_gives_the_branch(clerk, ready):
    wrong = calls.upload(clerk, texts.OVERTIME, case_number="0001234-38.2025.8.26.0100")
    assert (wrong.status_code, Petition.objects.count()) == (400, 0)
    Court.objects.update(branch="estadual")
    petition = ready(clerk, texts.OVERTIME, number=texts.case_number(7, branch=5).replace(".", ""))
    assert (petition.case_number, petition.branch, petition.area) == (
        texts.case_number(7, 5),
        "trabalho",
        "864",
    )


def test_the_courts_branch_conditions_the_suggestions(admin, ready, work):
    petition = ready(
        admin, "Ação de indenização por danos morais. O autor foi humilhado e ofendido em público."
    )
    for branch, labour in (("trabalho", True), ("estadual", False)):
        admin.pages.post("/settings/", {"branch": branch, "second_review_percent": 0})
        work()
        petition.refresh_from_db()
        assert (petition.area == "864") is labour
    assert petition.predictions.count() == 3


def test_a_request_past_the_limit_is_refused_by_its_length(clerk):
    answer = clerk.api.post("/api/v1/petitions/", {"file": calls.file("x")}, CONTENT_LENGTH=str(2**31))
    assert answer.status_code == 413
    assert "limite" in answer.json()["detail"]


def test_a_single_upload_goes_before_someone_elses_pile(clerk, colleague, reader):
    for number in range(6):
        calls.upload(colleague, texts.lost_luggage(number))
    single = calls.upload(clerk, texts.EVICTION).json()["id"]
    assert [one.pk for one in reading.unclaimed()].index(single) == 1


def test_work_that_a_dead_worker_held_is_taken_up_again_but_not_for_ever(clerk, work):
    first, second = (calls.upload(clerk, text).json()["id"] for text in (texts.EVICTION, texts.OVERTIME))
    with lease(reading.unclaimed(), count=2) as held:
        work()
        assert calls.get(clerk, first).json()["subjects"] == []
        held.update(lease_until=timezone.now() - timedelta(seconds=1))
        held.filter(pk=second).update(attempts=MAX_ATTEMPTS)
        work()
        assert not held.exists()
    assert [calls.get(clerk, key).json()["state"] for key in (first, second)] == ["ready", "failed"]
    clerk.api.post(f"/api/v1/petitions/{second}/retry/")
    work()
    assert calls.get(clerk, second).json()["state"] == "ready"


def test_the_page_says_when_no_worker_is_running(clerk):
    assert "Nenhum processador" in clerk.pages.get("/").text
    heartbeats.beat(worker="w", queues=["read", "classify"])
    assert "Nenhum processador" not in clerk.pages.get("/").text


def test_a_scan_waits_for_tesseract_and_resumes_when_it_is_there(clerk, monkeypatch, tmp_path):
    key = calls.upload(clerk, documents.scan(texts.lost_luggage(1))).json()["id"]
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    with reading.Reader() as blind:
        reading.read_next(blind)
    reading.resume_scans()
    found = calls.get(clerk, key).json()
    assert (found["state"], "Tesseract" in found["error"], reading.unclaimed().count()) == ("queued", True, 0)
    (tmp_path / "por.traineddata").touch()
    reading.resume_scans()
    assert reading.unclaimed().count() == 1


def test_an_uploaded_page_is_never_served_as_one(clerk, ready):
    page = ready(
        clerk, f"<html><body><script>alert(1)</script><p>{texts.EVICTION}</p></body></html>", 'a".html'
    )
    answer = clerk.pages.get(f"/petitions/{page.pk}/original/")
    assert answer["Content-Type"] == "application/octet-stream"
    assert answer["Content-Disposition"].startswith("attachment")
    assert answer.getvalue()


def test_deleting_an_upload_removes_its_original_unless_another_petition_has_it(
    clerk, colleague, ready, django_capture_on_commit_callbacks
):
    first, second = (ready(clerk, number=texts.case_number(n)) for n in (1, 2))
    assert colleague.api.delete(f"/api/v1/petitions/{first.pk}/").status_code == 403
    for petition, kept in ((first, True), (second, False)):
        with django_capture_on_commit_callbacks(execute=True):
            assert clerk.api.delete(f"/api/v1/petitions/{petition.pk}/").status_code == 204
        assert originals.path_of(petition.digest).exists() is kept
    assert calls.listed(clerk, q="Serasa") == []


def test_the_samples_get_the_subjects_that_they_were_written_for(admin, work):
    Court.objects.update(branch="estadual")
    admin.pages.post("/samples/")
    work()
    suggested = list(Petition.objects.order_by("name").values_list("suggested", flat=True))
    assert suggested == ["6226", "14915", "13769", "6101", "12489", "6239"]


def test_a_copy_of_a_sealed_case_is_sealed_whichever_came_first(clerk, colleague, person, ready):
    ready(clerk, sealed=True)
    assert ready(colleague).sealed is True
    first, far = ready(clerk, texts.EVICTION), ready(person("far", units=["2ª Vara"]), texts.EVICTION)
    clerk.pages.post(f"/petitions/{first.pk}/seal/", {"sealed": ""})
    assert calls.get(person("near", units=["2ª Vara"]), far).status_code == 404


def test_sending_a_file_again_with_its_number_numbers_the_first(clerk, colleague, ready):
    first = ready(clerk)
    again = calls.upload(colleague, texts.CREDIT_LISTING, case_number=texts.case_number(1)).json()
    assert (again["id"], again["case_number"]) == (first.pk, texts.case_number(1))
    assert clerk.api.delete(f"/api/v1/petitions/{first.pk}/").status_code == 403


def test_a_declared_subject_that_the_table_lacks_seals_by_its_path_or_once_it_is_imported(admin, ready):
    by_path, by_name = (
        ready(admin, documents.pje_pdf(texts.EVICTION, subjects=[name]))
        for name in ("DIREITO CIVIL > Família > Tutela Remota", "Tutela Remota")
    )
    assert (by_path.sealed, by_name.sealed) == (True, False)
    admin.pages.post("/subjects/5626/local/", {"name": "Tutela Remota"})
    assert calls.get(admin, by_name).json()["sealed"] is True


def test_a_number_of_another_branch_changes_the_suggestions_on_the_screen_at_once(clerk, ready):
    petition = ready(
        clerk, "Ação de indenização por danos morais. O autor foi humilhado e ofendido em público."
    )
    clerk.pages.post(f"/petitions/{petition.pk}/number/", {"number": texts.case_number(1, branch=5)})
    first = clerk.pages.get(petition.get_absolute_url()).context["screen"].advice.options[0]
    assert first.label.ancestors[0].code == "864"


def test_input_that_is_not_unicode_is_refused_plainly(clerk):
    assert (
        clerk.api.post(
            "/api/v1/queue/next/", rb'{"order": "\ud800"}', content_type="application/json"
        ).status_code
        == 400
    )
