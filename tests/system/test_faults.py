import socket

from tests import texts


def test_a_worker_finishes_a_batch_with_no_broker_and_no_scheduler(fresh):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        fresh.environment["REDIS_URL"] = f"redis://127.0.0.1:{deaf.getsockname()[1]}/0"
        (fresh.home / "despejo.txt").write_text(texts.EVICTION)
        fresh.start("worker")
        assert fresh.start("import", "despejo.txt", "--wait").wait(timeout=120) == 0
    assert fresh.query("select state from petitions_petition") == [("ready",)]
