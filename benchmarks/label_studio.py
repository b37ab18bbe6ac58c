"""Label Studio, served on loopback from its own virtual environment, and timed on the same texts."""

import os
import secrets
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from itertools import cycle, islice
from json import dumps
from pathlib import Path
from typing import Any

import requests

from benchmarks.served import median_ms
from tests.installation import until

OFFLINE = {
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
}


class Client(requests.Session):
    def __init__(self, port: int, token: str) -> None:
        super().__init__()
        self.base, self.trust_env = f"http://127.0.0.1:{port}", False
        self.headers["Authorization"] = f"Token {token}"

    def call(self, method: str, path: str, **options: Any) -> Any:
        answer = self.request(method, f"{self.base}/api/{path}", timeout=900, **options)
        answer.raise_for_status()
        return answer.json()

    def is_up(self) -> bool:
        with suppress(requests.RequestException):
            return self.get(f"{self.base}/health", timeout=5).ok
        return False


def measure(venv: Path, rows: list[dict[str, Any]], count: int, word: str) -> dict[str, float]:
    """Median milliseconds to decide and get the next, to list 50 and to search."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    client = Client(port, token := secrets.token_hex(20))
    with tempfile.TemporaryDirectory() as folder:
        options = {"internal-host": "127.0.0.1", "port": port, "data-dir": folder, "user-token": token}
        options |= {"username": "bench@example.org", "password": secrets.token_hex(8)}
        server = subprocess.Popen(
            [venv / "bin" / "label-studio", "start", "--no-browser", "--enable-legacy-api-token"]
            + [f"--{name}={value}" for name, value in options.items()],
            env=os.environ | OFFLINE | {"LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            until(client.is_up, seconds=600, every=1)
            return _time(client, _project(client, rows, count), str(rows[0]["subject_code"]), word)
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()


def _project(client: Client, rows: list[dict[str, Any]], count: int) -> int:
    choices = "".join(f'<Choice value="{code}"/>' for code in sorted({row["subject_code"] for row in rows}))
    layout = f'<View><Text name="petition" value="$text"/><Choices name="subject" toName="petition">{choices}</Choices></View>'  # noqa: E501
    project: int = client.call("POST", "projects", json={"title": "petitions", "label_config": layout})["id"]
    tasks = ({"text": row["text"]} for row in islice(cycle(rows), count))
    while some := list(islice(tasks, 2000)):
        client.call("POST", f"projects/{project}/import", json=some)
    return project


def _time(client: Client, project: int, code: str, word: str) -> dict[str, float]:
    choice = {"from_name": "subject", "to_name": "petition", "type": "choices", "value": {"choices": [code]}}
    page = {"project": project, "page_size": 50}
    contains = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": word}
    searching = page | {"query": dumps({"filters": {"conjunction": "and", "items": [contains]}})}

    def decide() -> None:
        task = client.call("GET", f"projects/{project}/next")["id"]
        client.call("POST", f"tasks/{task}/annotations", json={"result": [choice]})

    return {
        "list": median_ms(lambda: client.call("GET", "tasks", params=page), 15),
        "search": median_ms(lambda: client.call("GET", "tasks", params=searching), 5),
        "decide": median_ms(decide, 15),
    }
