"""Fetch the current subject table from the CNJ's public API."""

import time
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from classifier.tabular.limits import MAX_WHOLE_BYTES
from classifier.tabular.problems import Problem, TableError

DEFAULT_URL = "https://gateway.cloud.pje.jus.br/tpu/api/v1/publico/download/assuntos"


def download(url: str, into: Path, *, timeout: float = 180, max_bytes: int = MAX_WHOLE_BYTES) -> None:
    """Save the answer as the file `into`, whole or not at all, or raise TableError."""
    if not url.lower().startswith(("http://", "https://")):
        raise TableError(Problem.BAD_ADDRESS, value=url)
    partial = into.with_name(f"{into.name}.part")
    try:
        _fetch(url, partial, timeout, max_bytes)
        partial.replace(into)
    except HTTPError as error:
        error.close()
        raise TableError(Problem.DOWNLOAD_FAILED, value=f"HTTP {error.code}") from error
    except ValueError as error:
        raise TableError(Problem.BAD_ADDRESS, value=url) from error
    except (OSError, HTTPException) as error:
        cause = error.reason if isinstance(error, URLError) else error
        problem = Problem.DOWNLOAD_TIMED_OUT if isinstance(cause, TimeoutError) else Problem.DOWNLOAD_FAILED
        raise TableError(problem, value=cause) from error
    finally:
        partial.unlink(missing_ok=True)


def _fetch(url: str, into: Path, timeout: float, max_bytes: int) -> None:
    deadline = time.monotonic() + timeout
    request = Request(url, headers={"Accept": "application/json", "User-Agent": "Triagem"})
    with urlopen(request, timeout=timeout) as response, into.open("wb") as file:
        promised = response.length or 0
        while promised <= max_bytes >= file.tell() and (block := response.read1(2**16)):
            file.write(block)
            if time.monotonic() > deadline:
                raise TimeoutError("the answer came too slowly")
        if max(promised, file.tell()) > max_bytes:
            raise TableError(Problem.TOO_LARGE, value=max_bytes)
        if file.tell() < promised:
            raise HTTPException("the answer was cut short")
