import pytest

from classifier.reading.files import read_file
from classifier.reading.reasons import Unreadable


@pytest.fixture
def stored(tmp_path):
    """Write a file as originals are stored, without an extension."""

    def store(content):
        path = tmp_path / "original"
        path.write_bytes(content)
        return path

    return store


@pytest.fixture
def read(stored):
    return lambda content: read_file(stored(content))


@pytest.fixture
def refusal(read):
    def reason_for(content):
        with pytest.raises(Unreadable) as caught:
            read(content)
        return caught.value.reason

    return reason_for


@pytest.fixture
def no_ocr(monkeypatch, tmp_path):
    """Take Tesseract's data away, so that any attempt at OCR refuses the file."""
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
