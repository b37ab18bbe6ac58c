import os
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from classifier.reading import tools
from classifier.reading.document import Kind
from classifier.reading.reasons import Reason, Unreadable
from classifier.reading.sandbox import Reader
from tests import documents
from tests.classifier.reading.samples import DOC, SHORT


@pytest.fixture(scope="module")
def reader():
    with Reader(nice=5) as shared:
        yield shared


@pytest.fixture
def converter(tmp_path, monkeypatch):
    """Put a shell command in place of the DOC converter, to make a reading misbehave."""

    def install(command):
        program = tmp_path / "antiword"
        program.write_text(f"#!/bin/sh\n{command}\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return install


def reason_for(reader, path):
    with pytest.raises(Unreadable) as caught:
        reader.read(path)
    return caught.value.reason


def pid_of(reader):
    reader.start()
    return reader._process.pid


def test_it_gives_what_reading_in_this_process_gives(reader, read, stored):
    content = documents.pje_pdf("RAZÕES DE APELAÇÃO\n" + "A sentença merece reforma. " * 4000, sealed=True)
    document = reader.read(stored(content))
    assert document == read(content)
    assert document.looks_like is Kind.APPEAL


def test_one_low_priority_process_serves_good_and_bad_files(reader, stored, tmp_path):
    pid = pid_of(reader)
    assert reason_for(reader, stored(b"%PDF-1.4")) == Reason.TRUNCATED
    assert reason_for(reader, tmp_path / "missing") == Reason.INACCESSIBLE
    assert reason_for(reader, tmp_path) == Reason.INACCESSIBLE
    assert reader.read(stored(SHORT.encode())).text == SHORT
    assert pid_of(reader) == pid
    assert os.getpriority(os.PRIO_PROCESS, pid) == min(os.getpriority(os.PRIO_PROCESS, 0) + 5, 19)


@pytest.mark.skipif(tools.tessdata() is None, reason="Tesseract's Portuguese data is not installed")
def test_ocr_runs_under_the_caps(reader, stored):
    assert reader.read(stored(documents.scan("A autora pagou todas."))).text == "A autora pagou todas."


def test_a_crash_costs_only_the_file_being_read(reader, stored, converter):
    converter("kill -KILL $PPID")
    reader.close()
    assert reason_for(reader, stored(DOC)) == Reason.CRASHED
    assert reader.read(stored(SHORT.encode())).text == SHORT


def test_a_stuck_process_is_timed_out_and_ended(stored):
    with Reader(seconds=0.2) as reader:
        pid = pid_of(reader)
        os.kill(pid, signal.SIGSTOP)
        assert reason_for(reader, stored(b"texto")) == Reason.TIMED_OUT
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_a_file_that_needs_too_much_memory_costs_only_itself(stored):
    huge = documents.image_file([Image.new("1", (12_000, 12_000), 1)], "PNG", compress_level=1)
    with Reader(memory_bytes=300 * 2**20) as reader:
        assert reason_for(reader, stored(huge)) == Reason.OUT_OF_MEMORY
        assert reader.read(stored(SHORT.encode())).text == SHORT


def test_the_process_outlives_the_thread_that_started_it(reader, stored):
    reader.close()
    with ThreadPoolExecutor(1) as pool:
        pid = pool.submit(pid_of, reader).result()
    assert reader.read(stored(SHORT.encode())).text == SHORT
    assert pid_of(reader) == pid


def test_the_process_dies_with_a_killed_parent_even_while_busy(tmp_path, stored, converter):
    # The converter holds a pipe open for as long as it lives, and it lives in the reader's process group.
    os.mkfifo(alive := tmp_path / "alive")
    converter(f"exec > '{alive}'; echo up; exec sleep 60")
    script = (
        "import pathlib, sys; from classifier.reading.sandbox import Reader;"
        "Reader().read(pathlib.Path(sys.argv[1]))"
    )
    pipe = os.open(alive, os.O_RDONLY | os.O_NONBLOCK)
    with subprocess.Popen([sys.executable, "-c", script, stored(DOC)]) as parent:
        assert select.select([pipe], [], [], 30)[0]
        assert os.read(pipe, 10) == b"up\n"
        parent.kill()
    assert select.select([pipe], [], [], 30)[0]
    assert os.read(pipe, 10) == b""
    os.close(pipe)
