import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from classifier.tabular.problems import Problem, TableError
from classifier.taxonomy.cnj import download
from classifier.taxonomy.formats import read_table

ANSWER = json.dumps(
    [{"cod_item": 899, "cod_item_pai": None, "nome": "DIREITO CIVIL", "situacao": "A"}]
).encode()


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/silent":
            self.server.finished.wait(5)
            return
        self.send_response(403 if self.path == "/forbidden" else 200)
        if self.path != "/unmeasured":
            self.send_header("Content-Length", str(len(ANSWER) + (self.path == "/cut")))
        self.end_headers()
        self.wfile.write(ANSWER)

    def log_message(self, *_):
        pass


@pytest.fixture
def address(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.finished = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.finished.set()
        server.shutdown()


def test_the_download_is_a_table_that_can_be_read(address, tmp_path):
    download(f"{address}/assuntos", tmp_path / "table")
    assert read_table(tmp_path / "table").rows["899"].name == "DIREITO CIVIL"


@pytest.mark.parametrize(
    ("path", "options", "problem"),
    [
        ("/forbidden", {}, Problem.DOWNLOAD_FAILED),
        ("/cut", {}, Problem.DOWNLOAD_FAILED),
        ("/silent", {"timeout": 0.1}, Problem.DOWNLOAD_TIMED_OUT),
        ("/assuntos", {"max_bytes": 10}, Problem.TOO_LARGE),
        ("/unmeasured", {"max_bytes": 10}, Problem.TOO_LARGE),
    ],
)
def test_a_failed_download_says_why_and_leaves_nothing(address, tmp_path, path, options, problem):
    with pytest.raises(TableError) as caught:
        download(address + path, tmp_path / "table", **options)
    assert caught.value.problem is problem
    assert list(tmp_path.iterdir()) == []


def test_only_web_addresses_are_fetched(tmp_path):
    with pytest.raises(TableError, match="bad_address"):
        download((tmp_path / "local").as_uri(), tmp_path / "table")
