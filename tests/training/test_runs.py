import json
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from classifier.encoder import backend
from classifier.encoder.contract import FOLDER, WEIGHTS
from classifier.ranking.results import Query
from classifier.taxonomy.tree import Branch
from tests import texts
from tests.classifier.encoder import tiny
from tests.classifier.encoder.tiny import CODES
from webapp.petitions import changes
from webapp.petitions.models import Petition
from webapp.training import runs
from webapp.training.models import Model, Run, folder_path
from webapp.training.serving import current_engine, rank_with_encoders

UNSEEN = tiny.signed(20, CODES, seed=1)
CONSUMER, CIVIL = "1156", "899"


def ranked(branch=None):
    return rank_with_encoders(current_engine(), [Query(text, branch) for text, _ in UNSEEN], 5)


def all_right():
    return [one.ranking.suggestions[0].code for one in ranked()] == [code for _, code in UNSEEN]


def test_an_encoder_that_helps_serves_workers_and_commands_and_the_page_says_so(
    train, bert, admin, ready, tmp_path, capsys
):
    model = train()
    assert all_right()
    petition = ready(admin, UNSEEN[1][0] * 3)
    assert (petition.suggested, petition.prediction.model) == (UNSEEN[1][1], model)
    assert bert in admin.pages.get(petition.get_absolute_url()).text
    # It has not been judged on whole petitions, so it is not asked about one.
    assert bert not in admin.pages.get(ready(admin, texts.EVICTION).get_absolute_url()).text
    assert 'class="plot"' in admin.pages.get(model.get_absolute_url()).text
    assert bert in admin.pages.get("/models/").text

    (tmp_path / "new.jsonl").write_text(
        "\n".join(json.dumps({"id": code, "text": text * 3}) for text, code in UNSEEN[:4])
    )
    capsys.readouterr()
    call_command("models", "--json")
    call_command("classify", str(tmp_path / "new.jsonl"), "--json")
    listed, *lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert (listed["active"], listed["encoder"]) == (True, bert)
    assert [line["subjects"][0]["code"] for line in lines] == [code for _, code in UNSEEN[:4]]


def test_an_encoder_that_does_not_help_changes_no_ranking_and_replaces_none_that_does(train):
    useless = train("--max-steps", "1", head_rate=0)
    assert (useless.active, useless.card["encoder"]["blend"]) == (True, {})
    alone = current_engine().engine.rank([Query(text) for text, _ in UNSEEN], 5)
    assert [(one.ranking, one.encoder) for one in ranked()] == [(ranking, "") for ranking in alone]
    assert train().run.verdict == "better"
    assert (train(head_rate=0).run.verdict, all_right()) == ("worse", True)


def test_a_routine_run_keeps_the_encoder_or_with_a_gpu_trains_it_again_until_it_is_dropped(
    train, monkeypatch
):
    train()
    for gpu in (False, True):
        monkeypatch.setattr(backend, "has_gpu", lambda gpu=gpu: gpu)
        call_command("train")
        latest = Model.objects.last()
        assert (latest.active, "carried_over" in latest.card["encoder"], all_right()) == (True, not gpu, True)
    call_command("train", "--no-encoder")
    assert Model.objects.get(active=True).encoder == ""


def test_an_encoder_is_reproduced_and_is_not_kept_once_it_knows_an_erased_case(
    train, admin, capsys, tmp_path
):
    call_command("models", "reproduce", str(train().pk))
    assert "encoder subjects: loss" in capsys.readouterr().out
    changes.delete(user=admin, petition=Petition.objects.first())
    call_command("train")
    served = Model.objects.get(active=True)
    assert (served.lost_cases, "carried_over" in served.card["encoder"]) == (0, False)
    Model.objects.update(recipe={"encoder": str(tmp_path)})
    changes.delete(user=admin, petition=Petition.objects.first())
    call_command("train")
    assert (Model.objects.get(active=True).encoder, "sem ele" in admin.pages.get("/").text) == ("", True)


def test_the_narrowest_model_that_covers_a_petition_serves_it(train):
    def serving(branch):
        return {one.model for one in ranked(branch) if one.encoder}

    Petition.objects.update(branch=Branch.STATE)
    wide, state = train(), train("--branch", "estadual")
    assert (serving(Branch.STATE), serving(Branch.FEDERAL)) == ({state.pk}, {wide.pk})
    consumer = train("--root", CONSUMER)
    assert (serving(Branch.STATE), Model.objects.get(active=True)) == ({consumer.pk}, wide)
    (civil,) = rank_with_encoders(current_engine(), [Query(UNSEEN[0][0], Branch.FEDERAL, CIVIL)], 5)
    assert civil.model == wide.pk
    call_command("models", "retire", str(consumer.pk))
    call_command("train")
    renewed = Model.objects.get(active_in_scope=True)
    assert (renewed != state, serving(Branch.STATE)) == (True, {renewed.pk})


def test_a_damaged_encoder_leaves_the_sparse_engine_serving(train, caplog):
    (train().path / FOLDER / WEIGHTS).write_bytes(b"cut short")
    assert {(one.encoder, one.ranking.suggestions[0].code in CODES) for one in ranked()} == {("", True)}
    assert "failed" in caplog.text


def test_the_page_queues_a_run_shows_its_curve_and_cancels_it(admin, bert, history):
    admin.pages.post("/models/train/encoder/", {"encoder": bert, "preset": "full", "prompts": "on"})
    run, pages = Run.objects.get(), []
    assert run.recipe == {"encoder": bert, "preset": "full", "prompts": True}

    def watch(progress):
        if progress.losses:
            pages.append(admin.pages.get("/models/").text)
            admin.pages.post(f"/models/runs/{run.pk}/cancel/")

    assert runs.run_next(watch)
    assert ['class="plot"' in page for page in pages] == [True]
    assert (Run.objects.get().verdict, Model.objects.exists()) == ("cancelled", False)
    assert not list(folder_path("").glob(".run-*"))


def test_a_run_whose_worker_died_goes_on_from_its_checkpoint(bert, history):
    runs.request_run(trigger="button", recipe=tiny.QUICK | {"encoder": bert, "epochs": 1})
    steps = []

    def die(progress):
        if progress.stage == "judging":
            Run.objects.update(lease_token=None, lease_until=timezone.now())

    runs.run_next(die)
    runs.run_next(lambda progress: progress.stage == "subjects" and steps.append(progress.step))
    assert (min(steps) > 0, all_right()) == (True, True)


def test_wrong_requests_are_refused_with_their_cause(train, tmp_path):
    for arguments, cause in [
        (["--set", "colour=red"], "colour"),
        (["--root", "0"], "0"),
        (["--encoder", str(tmp_path)], str(tmp_path)),
    ]:
        with pytest.raises(CommandError, match=cause):
            train(*arguments)
    assert not Model.objects.exists()


def test_only_administrators_reach_the_model_pages(clerk):
    for address in ("1/", "1/export/", "1/retire/", "import/", "train/encoder/", "runs/1/cancel/"):
        assert clerk.pages.post(f"/models/{address}").status_code == 403


def test_pages_and_sparse_training_import_no_torch():
    code = (
        "import django, sys; django.setup(); import webapp.urls, webapp.training.building; "
        "import classifier.encoder.archive; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
