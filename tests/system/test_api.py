"""What the API promises across the processes of a real server, and its reference page in a real browser."""

from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from tests import texts
from tests.installation import Api


def at_once(court, api, path, count, **options):
    """Each over a connection of its own, so that they reach different threads and processes."""

    def post(_number):
        with Api(court.url, api.headers["Authorization"].split()[1]) as own:
            return own.post(path, **options)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(post, range(count)))


def test_concurrent_repeats_are_done_once_and_a_rate_limit_lets_exactly_so_many_through(court, hire):
    admin = hire("admin")
    for number, path in enumerate(["petitions/", "batches/"]):
        files = {"file": ("a.txt", texts.lost_luggage(9000 + number))}
        answers = at_once(court, admin, path, 8, files=files, headers={"Idempotency-Key": path})
        assert len({(answer.status_code, answer.json()["id"]) for answer in answers}) == 1
        assert sum("Idempotent-Replayed" not in answer.headers for answer in answers) == 1

    admin.patch("rate-limits/", json={"classifying": 5})
    try:
        answers = at_once(court, admin, "classify/", 12, json={"text": texts.EVICTION})
    finally:
        admin.patch("rate-limits/", json={"classifying": None})
    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [429] * 7


def test_the_reference_page_makes_a_call_under_the_content_security_policy(court, window):
    page = window(court)
    page.goto("/api/v1/docs/#/account/account_detail")
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table .response .response-col_status")).to_have_text("401")
