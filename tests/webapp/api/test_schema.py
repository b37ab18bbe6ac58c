"""The schema, its page, and what holds for every call."""

import re
import subprocess
import sys

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from tests.webapp import calls
from tests.webapp.api.conftest import conform
from webapp.api.openapi import document
from webapp.audit.models import Action, Event


def test_the_schema_is_valid_and_public_and_is_made_without_warnings(client):
    published = client.get("/api/v1/schema/").json()
    validate_schema(published)
    assert not GENERATOR_STATS
    operations = [one for methods in published["paths"].values() for one in methods.values()]
    assert len({one["operationId"] for one in operations if one["summary"]}) == len(operations) > 90


def test_an_answer_that_strays_from_the_schema_fails_these_tests(clerk):
    response = clerk.api.get("/api/v1/account/")
    response.json()["undeclared"] = 1
    with pytest.raises(Exception, match="undeclared"):
        conform(response)


def test_every_answer_with_results_is_paged():
    for methods in document()["paths"].values():
        answer = methods.get("get", {}).get("responses", {}).get("200", {})
        if shape := answer.get("content", {}).get("application/json", {}).get("schema"):
            fields = document()["components"]["schemas"][shape["$ref"].rpartition("/")[2]]["properties"]
            if fields.get("results", {}).get("type") == "array":
                assert "next" in fields
                assert "page_size" in [one["name"] for one in methods["get"]["parameters"]]


def test_the_reference_page_loads_only_files_that_are_served_here(client):
    page = client.get("/api/v1/docs/")
    assert "unsafe" not in page["Content-Security-Policy"]
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(addresses) > 2
    assert all(one.startswith("/static/") and client.head(one).status_code == 200 for one in addresses)


def test_loading_the_routes_does_not_import_the_schema_library():
    script = (
        "import sys, django; django.setup(); import webapp.urls; assert 'drf_spectacular' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_following_next_meets_each_row_once_while_others_arrive(admin, django_assert_num_queries):
    Event.objects.bulk_create(Event(action=Action.SAW, petition=number) for number in range(7))
    found, address = [], "/api/v1/audit/?action=saw&page_size=3"
    while address:
        with django_assert_num_queries(3) as made:  # The token, the limits and the page.
            page = admin.api.get(address).json()
        assert not any("COUNT(" in query["sql"] for query in made.captured_queries)
        found, address = found + [row["petition"] for row in page["results"]], page["next"]
        Event.objects.create(action=Action.SAW, petition=99)
    assert found == [6, 5, 4, 3, 2, 1, 0]
    roots = calls.read(admin, "subjects/")["results"]
    second = admin.api.get(calls.read(admin, "subjects/", page_size=2)["next"]).json()
    assert second["results"] == roots[2:4]


@pytest.mark.parametrize(
    "body", ["[" * 100_000, "[]", "null", '{"petitions": [1, "x"]}', '{"petitions": NaN}']
)
def test_a_bad_body_gets_400_with_a_detail_or_a_list_for_each_field(clerk, body):
    response = clerk.api.post("/api/v1/queue/hold/", body, content_type="application/json")
    assert response.status_code == 400
    assert all(name == "detail" or isinstance(found, list) for name, found in response.json().items())


def test_json_past_the_limit_gets_413_even_where_large_files_are_taken(clerk):
    for path in ("classify/", "petitions/"):
        assert calls.send(clerk, path, text="a" * 3 * 2**20).status_code == 413


def test_a_client_that_accepts_only_csv_gets_its_export(admin):
    assert admin.api.get("/api/v1/export/?type=csv", headers={"Accept": "text/csv"}).status_code == 200


def test_a_value_of_the_wrong_json_type_is_refused_but_ids_and_codes_go_either_way(admin, ready):
    assert calls.send(admin, "people/", username=1e3, cleared=1).json().keys() == {"username", "cleared"}
    assert admin.api.get("/api/v1/petitions/?state=ready&state=failed").status_code == 400
    assert admin.api.get("/api/v1/petitions/?q=&state=&page_size=").status_code == 200
    petition = ready(admin)
    assert calls.decide(admin, petition, "6226", complements=[7779.5]).status_code == 400
    assert calls.decide(admin, petition, 6226, complements=[7779], revision="0").status_code == 201
