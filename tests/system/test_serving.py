import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests import texts
from tests.installation import Api, family_of, until


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_people_working_at_once_share_no_petition_and_copies_sent_at_once_are_one(court, hire):
    tokens = [hire().headers["Authorization"].split()[1] for _ in range(2)]
    sessions = [Api(court.url, token) for token in tokens * 3]

    def review(api):
        taken = []
        while (answer := api.post("queue/next/")).status_code == 200:
            taken.append(answer.json()["id"])
            assert api.post(f"petitions/{taken[-1]}/decision/", json={"main": "4832"}).status_code == 201
        assert answer.status_code == 204
        return taken

    with ThreadPoolExecutor(6) as pool:
        sent = list(
            pool.map(lambda api: [api.upload(texts.lost_luggage(n)) for n in range(20)], sessions[::2])
        )
        assert sent[0] == sent[1] == sent[2]
        assert {sessions[0].settled(key)["state"] for key in sent[0]} == {"ready"}
        assert sorted(key for taken in pool.map(review, sessions) for key in taken) == sorted(sent[0])


def test_no_process_loads_torch_until_an_encoder_is_used(court, hire):
    api = hire()
    api.settled(api.upload(texts.EVICTION))
    assert api.post("classify/", json={"text": texts.EVICTION}).json()["subjects"]
    family = family_of(court.processes[0].pid)
    assert len(family) > 6
    assert not any("libtorch" in Path(f"/proc/{pid}/maps").read_text() for pid in family)


def test_serve_takes_all_its_processes_with_it_and_a_second_one_is_told_the_port_is_busy(fresh):
    server = fresh.serve()
    api = fresh.person("bia")
    api.settled(api.upload(texts.EVICTION))
    second = fresh.run("serve", "--port", fresh.port, check=False)
    assert (second.returncode, str(fresh.port) in second.stderr) == (1, True)
    family = family_of(server.pid)
    server.send_signal(signal.SIGTERM)
    until(lambda: not any(map(alive, family)))
    assert (server.wait(), "Traceback" in fresh.log) == (0, False)
