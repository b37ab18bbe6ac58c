"""The queue of labels in doubt, from the search to a reviewer's answer."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from classifier import suspects as finder
from tests import texts
from tests.history import EVICTION, LUGGAGE, history
from tests.webapp.calls import JSON
from webapp.audit.models import Action, Event
from webapp.oversight import searching, suspects
from webapp.oversight.models import Search
from webapp.petitions import changes
from webapp.petitions.models import Petition, Referral
from webapp.review.models import Decision, Kind

WRONG = {"luggage-0": EVICTION, "eviction-0": LUGGAGE}


@pytest.fixture
def imported(tmp_path):
    (tmp_path / "history.jsonl").write_text(history(WRONG))
    call_command("import", str(tmp_path / "history.jsonl"), stdout=io.StringIO(), stderr=io.StringIO())
    return {name: Petition.objects.get(name=name) for name in WRONG}


def search(*options):
    call_command("suspects", "--json", *options, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return {row["name"]: row for row in map(json.loads, out.getvalue().splitlines())}


def answer(user, row, choice):
    fields = {"main": row[choice]["code"], "complements": row["complements"], "revision": row["revision"]}
    return user.pages.post(f"/petitions/{row['id']}/decide/", fields, **JSON).status_code


def test_wrong_labels_are_found_and_once_answered_do_not_come_back(imported, reviewer, admin):
    luggage, eviction = imported.values()
    Decision.objects.filter(petition=luggage).update(complements=["7779"])
    Decision.objects.filter(petition=eviction).update(kind=Kind.REVIEWED, user=reviewer, batch=None)
    found = search()
    assert {name: row["suggested"]["code"] for name, row in found.items()} == {
        "luggage-0": LUGGAGE,
        "eviction-0": EVICTION,
    }
    assert "EXTRAVIO DE BAGAGEM" in reviewer.pages.get("/suspects/").text
    assert Event.objects.filter(action=Action.SAW, actor=reviewer).count() == 2

    assert answer(reviewer, found["luggage-0"], "suggested") == 204
    assert answer(admin, found["luggage-0"], "recorded") == 409
    assert answer(reviewer, found["eviction-0"], "recorded") == 204  # Their own, so no adjudication.
    luggage.refresh_from_db()
    assert (luggage.decision.kind, luggage.decision.subjects) == (Kind.ADJUDICATED, [LUGGAGE, "7779"])
    assert search("--no-search") == search() == {}
    assert suspects.progress(reviewer) == suspects.Progress(waiting=0, kept=1, changed=1)


def test_the_queue_follows_what_a_reviewer_may_see(imported, reviewer, admin, person):
    luggage, eviction = imported.values()
    reviewer.pages.post("/suspects/search/")
    assert reviewer.pages.get("/suspects/").context["busy"]
    assert [searching.run_next(), searching.run_next()] == [True, False]

    def shown(user):
        return {
            question.suspect.petition for question, _ in user.pages.get("/suspects/").context["questions"]
        }

    assert shown(reviewer) == {luggage, eviction}
    assert shown(person("far", "reviewer", units=["2ª Vara"])) == set()
    changes.mark_sealed(user=admin, petition=luggage, sealed=True)
    assert shown(reviewer) == {eviction}
    Petition.objects.filter(pk=eviction.pk).update(referral=Referral.SECOND)
    assert shown(admin) == {luggage}
    changes.delete(user=admin, petition=luggage)
    assert suspects.progress(admin) == suspects.Progress(0, 0, 0)


def test_what_is_erased_or_decided_during_a_search_stays_out_of_the_queue(imported, admin, monkeypatch):
    luggage, eviction = imported.values()
    find = finder.find_suspects

    def overtaken(*arguments, **options):
        findings = find(*arguments, **options)
        assert len(findings.doubts) == 2
        changes.delete(user=admin, petition=luggage)
        admin.pages.post(
            f"/petitions/{eviction.pk}/decide/", {"main": LUGGAGE, "revision": eviction.revision}
        )
        return findings

    monkeypatch.setattr(finder, "find_suspects", overtaken)
    assert search() == {}


def test_with_no_history_the_search_ends_and_the_page_says_why(reviewer):
    assert "Nenhuma busca ainda" in reviewer.pages.get("/suspects/").text
    assert searching.request_search() == searching.request_search()
    assert search() == {}
    assert "poucos processos decididos" in reviewer.pages.get("/suspects/").text


def test_a_search_that_keeps_killing_its_worker_is_given_up(reviewer):
    Search.objects.create(attempts=4)
    with pytest.raises(CommandError, match="falhou"):
        search()
    assert "falhou" in reviewer.pages.get("/suspects/").text


def test_the_gist_of_a_petition_is_its_title_and_the_start_of_its_facts_and_requests():
    gist = suspects.gist(texts.EVICTION)
    assert "DESPEJO" in gist["title"]
    assert gist["facts"].startswith("DOS FATOS")
    assert gist["requests"].startswith("DOS PEDIDOS")
    assert suspects.gist("Curta.") == {"facts": "Curta."}
