import html
import io
import json
import re
import shutil
from datetime import date, timedelta

import pytest
from django.core.management import CommandError, call_command
from openpyxl import load_workbook

from classifier.evaluation import comparison
from classifier.evaluation.plan import Level
from classifier.taxonomy.tree import Subject, Taxonomy
from tests.classifier.evaluation.history import EVICTION, NAME, history
from webapp.accounts.models import Unit
from webapp.evaluation import confusion, services
from webapp.evaluation.models import FAILURES, Evaluation
from webapp.jobs.leases import MAX_ATTEMPTS, lease
from webapp.petitions.changes import erase
from webapp.petitions.models import Petition, Referral
from webapp.review.models import Decision
from webapp.subjects import models as subjects
from webapp.training.models import Model

COUNT = 48


@pytest.fixture
def decided(tmp_path):
    rows = (
        {
            "id": f"{NAME}-{case.id}",
            "text": case.text,
            "subject_code": case.codes[0],
            "decided_on": str(date(2025, 1, 1) + timedelta(int(case.id))),
        }
        for case in history(COUNT)
    )
    (tmp_path / "history.jsonl").write_text("\n".join(map(json.dumps, rows)))
    call_command("import", str(tmp_path / "history.jsonl"), stdout=io.StringIO())


def command(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def started(admin, **fields):
    address = admin.pages.post("/evaluation/start/", fields).url
    assert 'id="waiting"' in admin.pages.get(address).text
    assert services.run_next()
    return Evaluation.objects.first()


def test_a_reviewer_reaches_every_page_and_file_and_only_the_cells_name_petitions(decided, admin, reviewer):
    evaluation = started(admin, method="date", since="2025-02-05", curves="on", model="7", folds="5")
    assert (evaluation.results["counts"]["trained"], evaluation.results["counts"]["tested"]) == (35, 13)
    waiting, kinds = [evaluation.get_absolute_url()], set()
    while waiting:
        response = reviewer.pages.get(address := waiting.pop())
        assert response.status_code == 200, address
        assert (NAME.encode() in response.content) == ("/cell/" in address), address
        for link in re.findall(
            r'href="(/evaluation/[^"]*|\?[^"]*)"', response.content.decode(errors="ignore")
        ):
            if (kind := re.sub(r"\d+", "", link)) not in kinds:
                kinds.add(kind)
                waiting.append(response.request["PATH_INFO"] * (link[0] == "?") + html.unescape(link))
    assert len(kinds) > 18
    assert NAME not in json.dumps([evaluation.results, evaluation.cells])


def test_a_cell_lists_only_what_one_may_open_and_outlives_its_petitions(decided, admin, reviewer):
    evaluation = started(admin, method="model")
    recorded, suggested, ids = evaluation.cells["n1"][0]
    sealed, elsewhere, blind, erased, *rest = map(int, ids)
    Petition.objects.filter(pk=sealed).update(sealed=True)
    Petition.objects.filter(pk=elsewhere).update(unit=Unit.objects.create(name="2ª Vara"))
    Petition.objects.filter(pk=blind).update(referral=Referral.SECOND)
    erase([erased])
    query = {"level": "n1", "recorded": recorded, "suggested": suggested}
    for user, expected in ((reviewer, rest), (admin, [sealed, elsewhere, *rest])):
        context = user.pages.get(f"/evaluation/{evaluation.pk}/confusion/cell/", query).context
        assert ({one.pk for one in context["page"]}, context["cases"]) == (set(expected), len(ids))


def test_the_command_measures_the_model_in_use_and_writes_its_report_and_card(decided, tmp_path, admin):
    subjects.Subject.objects.filter(code=EVICTION).update(name="=1+1 <script>")
    subjects.Subject.objects.filter(code="1156").update(name="=2+2")
    subjects.TableVersion.objects.update(created_at="2020-01-01T00:00Z")
    command("train")
    model, card, report = Model.objects.get(active=True), tmp_path / "card.html", tmp_path / "report.html"
    assert "Ainda não há uma avaliação" in admin.pages.get(f"/evaluation/card/{model.pk}/").text
    found = json.loads(command("evaluate", "--json", "--report", report, "--card", card))
    assert (found["model"], found["counts"]["tested"]) == (model.pk, model.card["counts"]["held_out"])
    assert model.snapshot.digest in card.read_text()
    assert not re.search(r"<script|<link|href=|src=", report.read_text() + card.read_text())

    assert "Top-3" in command("evaluate", "--show", found["id"], "--report", tmp_path / "tables.xlsx")
    workbook = load_workbook(tmp_path / "tables.xlsx")
    assert found["overall"]["top1"]["value"] in [cell.value for cell in workbook["Medidas"][5]]
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n"}
    with pytest.raises(CommandError, match="--overwrite"):
        command("evaluate", "--report", report)

    admin.pages.cookies["language"] = "en"
    page = admin.pages.get(f"/evaluation/card/{model.pk}/").text
    assert ">Print<" in page
    assert "A primeira sugestão acerta" in page
    shutil.rmtree(model.path)
    assert started(admin, method="model").reason == "unreadable_model"


def test_a_comparison_has_its_page_and_its_files(decided, admin, monkeypatch):
    monkeypatch.setattr(
        comparison, "BASELINES", {"naive_bayes_tfidf": comparison.BASELINES["naive_bayes_tfidf"]}
    )
    assert "Naive Bayes" in command("compare")
    address = Evaluation.objects.get().get_absolute_url()
    for part in ("", "report.html", "report.csv"):
        assert "Naive Bayes" in admin.pages.get(address + part).text
    assert admin.pages.get(f"{address}confusion/").status_code == 404


def test_with_no_decision_there_is_a_reason_and_still_a_card(admin, tmp_path):
    assert "Ainda não há o que medir" in admin.pages.get("/evaluation/").text
    with pytest.raises(CommandError, match=str(FAILURES["too_few_cases"])):
        command("evaluate")
    command("evaluate", "--card", tmp_path / "card.html")
    assert "ainda não foi medido" in (tmp_path / "card.html").read_text()
    assert not Evaluation.objects.exists()


def test_an_imported_model_has_a_card_however_little_its_file_said(reviewer):
    card = {"counts": {"cases": 1200}, "scores": {"challenger": {"top1": 0.5}}}
    page = reviewer.pages.get(f"/evaluation/card/{Model.objects.create(folder='x', card=card).pk}/").text
    assert "1.200" in page
    assert "50,0%" in page


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("--folds 3", "partições"),
        ("--method hold-out --folds 1", "de 2 a 10"),
        ("--since 2025-01-01", "divisão por data"),
        ("--method date --guide", "modelo"),
        ("--model 99999999999999999999", "não existe"),
        ("--show 0", "não existe"),
        ("--report report.pdf", "html"),
        ("--report nowhere/report.html", "nowhere"),
        ("--card card.pdf", "html"),
    ],
)
def test_options_that_make_no_sense_are_refused_before_any_work(arguments, said):
    with pytest.raises(CommandError, match=said):
        command("evaluate", *arguments.split())


def test_an_evaluation_is_queued_once_can_be_cancelled_and_is_given_up_after_crashes(decided):
    evaluation = services.request_evaluation()
    assert services.request_evaluation() == evaluation
    with lease(services.unfinished()):
        assert not services.run_next()
    Evaluation.objects.update(lease_until=None, attempts=MAX_ATTEMPTS)
    assert services.run_next()
    assert Evaluation.objects.get().reason == "failed"

    with pytest.raises(services.Refused, match="cancelada"):
        services.run_here(services.request_evaluation(), services.cancel)
    Decision.objects.update(decided_on=None)
    assert services.run_here(services.request_evaluation(method="date")).reason == "no_dates"


def test_the_matrix_stays_small_at_hundreds_of_subjects_and_loses_no_case():
    codes = [str(code) for code in range(1, 401)]
    table = Taxonomy([Subject("0", None, ""), *(Subject(code, "0", "") for code in codes)])
    cells = [(code, given, ["1"] * int(code)) for code in codes for given in (code, codes[int(code) - 2])]
    matrix = confusion.matrix(Evaluation(cells={"leaf": cells}), Level.LEAF, table)
    assert [line.code for line in matrix.lines] == codes[-confusion.MOST_ROWS :]
    for line in matrix.lines:
        assert sum(cell.cases for cell in line.cells if cell) + line.others == 2 * int(line.code)
