"""A name that fits both an adult's crime (3608) and a child's offence (9859), which is sealed."""

from importlib import import_module

import pytest
from django.apps import apps

from tests import texts
from tests.webapp.test_batches import lines, send  # noqa: F401
from webapp.petitions.models import Petition
from webapp.petitions.sealing import sealed_state
from webapp.subjects.table import current_table
from webapp.upgrade import bring_up_to_date

ROW = {"id": "a", "text": texts.lost_luggage(1)}


def ranked_with(listed, whole_area):
    """The only petition, as a worker leaves it after ranking the adult's crime first."""
    petition, path = Petition.objects.get(), current_table().subjects.path
    petition.prediction.ranking["suggestions"] = [
        {"code": "3608", "confidence": 0.6, "levels": [0.6] * len(path("3608"))},
        {"code": "9859", "confidence": listed, "levels": [whole_area] + [listed] * len(path("9859")[1:])},
    ]
    petition.prediction.save()
    petition.suggested = "3608"
    petition.save()
    return petition


@pytest.mark.parametrize(
    ("listed", "whole_area", "sealed"), [(0.3, 0.3, True), (0.04, 0.2, True), (0.04, 0.05, False)]
)
def test_a_ranked_petition_given_such_a_name_is_public_only_if_sealed_subjects_had_under_a_tenth(
    send,  # noqa: F811
    clerk,
    listed,
    whole_area,
    sealed,
):
    send({"h.jsonl": lines(ROW)})
    petition = ranked_with(listed, whole_area)
    petition.declared = ["Tráfico de Drogas e Condutas Afins"]
    assert sealed_state(petition, current_table()) is sealed

    send({"h.jsonl": lines(ROW | {"subject_code": 3608, "namesakes": [9859]})})
    petition.refresh_from_db()
    assert (petition.state, petition.sealed) == ("decided", sealed)
    assert clerk.api.get(f"/api/v1/petitions/{petition.pk}/").status_code == (404 if sealed else 200)


def test_an_upgrade_seals_such_a_petition_that_an_earlier_release_left_public(send):  # noqa: F811
    send({"h.jsonl": lines(ROW)})
    ranked_with(0.3, 0.3)
    send({"h.jsonl": lines(ROW | {"subject_code": 3608, "namesakes": [9859]})})
    Petition.objects.update(sealed=False)
    import_module("webapp.upkeep.migrations.0002_reseal").ask(apps, None)
    bring_up_to_date()
    assert Petition.objects.get().sealed is True
