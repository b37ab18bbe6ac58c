import struct
import unicodedata
import zipfile

import pytest

from classifier import archives
from classifier.archives import ArchiveError, Problem, is_archive, open_archive
from tests.classifier.tabular.files import save, xlsx_bytes, zip_bytes

DOCX = zip_bytes({"[Content_Types].xml": "", "word/document.xml": ""})
CLUTTER = ["lote/~$a.docx", "__MACOSX/lote/._a.pdf", ".DS_Store", "lote/Thumbs.db", "lote/.~lock.a.odt#"]
NAMES = [
    "lote/Petição 1.pdf",
    "lote/a/inicial.pdf",
    "lote/b/inicial.pdf",
    "x.pdf",
    "x.docx",
    "y.pdf",
    "lote/y.pdf",
]


def outcome(entry):
    try:
        with entry.open() as stream:
            return stream.read()
    except ArchiveError as error:
        return error.problem


def contents(path):
    with open_archive(path) as archive:
        return {entry.name: outcome(entry) for entry in archive}


def refusal(path):
    with pytest.raises(ArchiveError) as caught:
        contents(path)
    return caught.value.problem


def with_first_entry(content, offset, form, value):
    """Change a field of the first entry in the ZIP's directory."""
    changed = bytearray(content)
    struct.pack_into(form, changed, content.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def test_a_zip_and_a_folder_give_their_documents_without_the_clutter(tmp_path):
    documents = {"a.docx": DOCX, "lote/ação.txt": b"texto"}
    entries = documents | dict.fromkeys(CLUTTER, b"x")
    for name, content in entries.items():
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        save(tmp_path / "tree", content, name)
    assert contents(tmp_path / "tree") == documents
    assert contents(save(tmp_path, zip_bytes(entries | {"vazia/": b""}))) == documents


@pytest.mark.parametrize(
    "name", ["petição".encode("cp850"), unicodedata.normalize("NFD", "petição").encode()]
)
def test_names_from_windows_and_macos_are_shown_right(tmp_path, name):
    stand_in = "Q" * len(name)
    content = zip_bytes({f"{stand_in}.pdf": b"x"}).replace(stand_in.encode(), name)
    assert list(contents(save(tmp_path, content))) == ["petição.pdf"]


def test_a_name_never_points_outside(tmp_path):
    content = zip_bytes({"../../a.pdf": b"a", "/b.pdf": b"b", "c\\d\n.pdf": b"c"})
    assert list(contents(save(tmp_path, content))) == ["a.pdf", "b.pdf", "c/d.pdf"]


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (tmp_path / "tree").mkdir()
    (tmp_path / "tree/link.pdf").symlink_to(save(tmp_path, b"outside"))
    assert contents(tmp_path / "tree") == {"link.pdf": Problem.INACCESSIBLE}


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("PETICAO 1.PDF", "lote/Petição 1.pdf"),
        (unicodedata.normalize("NFD", " ./lote/Petição 1"), "lote/Petição 1.pdf"),
        ("a\\inicial.pdf", "lote/a/inicial.pdf"),
        ('"C:\\Users\\ana\\lote\\b\\inicial.pdf"', "lote/b/inicial.pdf"),
        ("y.pdf", "y.pdf"),
        ("inicial.pdf", Problem.AMBIGUOUS_FILE_NAME),
        ("x", Problem.AMBIGUOUS_FILE_NAME),
        ("lote/c/inicial.pdf", Problem.FILE_NOT_FOUND),
        ("", Problem.FILE_NOT_FOUND),
    ],
)
def test_a_document_is_found_by_its_name_as_people_type_it(tmp_path, typed, expected):
    with open_archive(save(tmp_path, zip_bytes(dict.fromkeys(NAMES, b"x")))) as archive:
        try:
            found = archive.find(typed).name
        except ArchiveError as error:
            found = error.problem
    assert found == expected


@pytest.mark.parametrize(
    ("offset", "form", "value", "problem"),
    [
        (8, "<H", 1, Problem.PASSWORD_PROTECTED),
        (10, "<H", 9, Problem.UNSUPPORTED_COMPRESSION),
        (16, "<I", 1, Problem.DAMAGED),
        (24, "<I", 10, Problem.DAMAGED),
        (24, "<I", 2**31, Problem.TOO_LARGE),
    ],
    ids=["encrypted", "deflate64", "checksum", "larger than it says", "huge"],
)
def test_a_bad_entry_fails_alone(tmp_path, offset, form, value, problem):
    content = with_first_entry(zip_bytes({"a": b"a" * 9000, "b": b"b"}), offset, form, value)
    assert contents(save(tmp_path, content)) == {"a": problem, "b": b"b"}


def test_a_zip_inside_a_zip_fails_alone_and_saves_nothing(tmp_path):
    with open_archive(save(tmp_path, zip_bytes({"a.zip": zip_bytes({"c": b"c"}), "b": b"b"}))) as archive:
        with pytest.raises(ArchiveError, match="nested_archive"):
            archive.find("a.zip").save(tmp_path / "a")
        archive.find("b").save(tmp_path / "b")
    assert not (tmp_path / "a").exists()
    assert (tmp_path / "b").read_bytes() == b"b"


def test_an_archive_past_a_limit_is_refused_before_anything_is_read(tmp_path, monkeypatch):
    path = save(tmp_path, zip_bytes({"a": b"a" * 100, "b": b"b" * 100}))
    monkeypatch.setattr(archives, "MAX_EXPANDED_BYTES", 150)
    assert refusal(path) is Problem.EXPANDS_TOO_MUCH
    monkeypatch.setattr(archives, "MAX_ENTRIES", 1)
    save(tmp_path, b"x", "second")
    assert refusal(path) is refusal(tmp_path) is Problem.TOO_MANY_ENTRIES


def test_an_archive_that_cannot_be_listed_says_why(tmp_path):
    assert refusal(save(tmp_path, zip_bytes({"a": b"a"})[:-10])) is Problem.DAMAGED
    assert refusal(save(tmp_path, DOCX)) is Problem.NOT_AN_ARCHIVE
    assert refusal(tmp_path / "missing") is Problem.INACCESSIBLE


def test_a_zip_of_petitions_is_told_from_a_document_that_is_a_zip(tmp_path):
    odt = zip_bytes({"mimetype": "application/vnd.oasis.opendocument.text"}, zipfile.ZIP_STORED)
    for document in (DOCX, DOCX[:-30], odt, xlsx_bytes(a=[]), b"%PDF-1.7", b""):
        assert not is_archive(save(tmp_path, document))
    for entries in ({}, {"a.docx": DOCX}, {"xl/a.pdf": b"a"}):
        assert is_archive(save(tmp_path, zip_bytes(entries, zipfile.ZIP_STORED)))


def test_a_zip_that_lost_bytes_in_the_middle_fails_by_entry(tmp_path):
    content = zip_bytes({"a": b"a" * 50, "b": b"b"}, zipfile.ZIP_STORED).replace(b"a" * 20, b"", 1)
    assert contents(save(tmp_path, content)) == {"a": Problem.DAMAGED, "b": b"b"}
