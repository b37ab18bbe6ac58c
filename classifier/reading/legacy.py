"""Get the text of Word's older formats, RTF and DOC."""

import re
import subprocess
import tempfile
from pathlib import Path

import olefile
from striprtf.striprtf import rtf_to_text

from classifier.reading import tools
from classifier.reading.reasons import Reason, Unreadable

# The library walks a picture's hexadecimal digits one at a time, and a letterhead has millions.
_PICTURE_DATA = re.compile(r"(?<![0-9a-fA-F'])(?:[0-9a-fA-F]{64,}+[\r\n]*+){4,}+")
_ENCRYPTED = 0x0100
_TABLE_ROW = re.compile(r"^\|(.*)\|$", re.MULTILINE)


def rtf_text(content: bytes) -> str:
    markup = _PICTURE_DATA.sub("", content.decode("cp1252", "replace"))
    unescaped = markup.replace("\\\\", "").replace("\\{", "").replace("\\}", "")
    if unescaped.count("{") > unescaped.count("}") and "\\bin" not in markup:
        raise Unreadable(Reason.TRUNCATED)
    text: str = rtf_to_text(markup[markup.index("{") :], errors="replace")  # type: ignore[no-untyped-call]
    # Characters beyond 16 bits come as two halves.
    return (
        text.encode("utf-16", "surrogatepass")
        .decode("utf-16", "ignore")
        .replace("|\n", "\n")
        .replace("|", " | ")
    )


def doc_text(path: Path) -> str:
    _require_open_word_file(path)
    converters = tools.doc_converters()
    if not converters:
        raise Unreadable(Reason.DOC_CONVERTER_NOT_INSTALLED)
    for program in converters:
        text = _antiword(program, path) if program.name == "antiword" else _libreoffice(program, path)
        if text is not None:
            return text
    raise Unreadable(Reason.DAMAGED, "the converter refused it")


def _require_open_word_file(path: Path) -> None:
    try:
        with olefile.OleFileIO(str(path), raise_defects=olefile.DEFECT_FATAL) as container:
            if container.exists("EncryptedPackage"):  # A DOCX with a password is wrapped in this format.
                raise Unreadable(Reason.PASSWORD_PROTECTED)
            if not container.exists("WordDocument"):
                raise Unreadable(Reason.UNSUPPORTED, "an Office file that is not a text document")
            flags = int.from_bytes(container.openstream("WordDocument").read(12)[10:], "little")
            if any(
                "incomplete" in message or "out of range" in message
                for _, message in container.parsing_issues
            ):
                raise Unreadable(Reason.TRUNCATED)
    except (OSError, ValueError, IndexError) as error:
        raise Unreadable(Reason.TRUNCATED, str(error)) from error
    if flags & _ENCRYPTED:
        raise Unreadable(Reason.PASSWORD_PROTECTED)


def _antiword(program: Path, path: Path) -> str | None:
    done = _run(program, "-m", "UTF-8.txt", "-w", "0", path.absolute())
    if done.returncode:
        return None
    text = done.stdout.decode(errors="replace").replace("[pic]", "")
    return _TABLE_ROW.sub(lambda row: " | ".join(filter(None, map(str.strip, row[1].split("|")))), text)


def _libreoffice(program: Path, path: Path) -> str | None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "petition.doc").symlink_to(path.absolute())
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        conversion = ("--convert-to", "txt:Text (encoded):UTF8", "--outdir", folder)
        _run(program, profile, "--headless", *conversion, folder / "petition.doc")
        return next((each.read_text("utf-8", "replace") for each in folder.glob("*.txt")), None)


def _run(*command: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
