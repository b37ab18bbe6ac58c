"""The backup file: a tar stream in Zstandard, then the SHA-256 of that, in a frame that `zstd` skips."""

import hashlib
import io
import json
import os
import struct
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import zstandard
from django.utils.translation import gettext as _

from webapp.errors import Refused

MARK = b"triagem-backup-1"
TRAILER = struct.pack("<II", 0x184D2A50, len(MARK) + 32) + MARK
TRAILER_BYTES = len(TRAILER) + 32
BLOCK = 2**20


class Writer:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def add(self, name: str, content: bytes) -> None:
        self._add(name, io.BytesIO(content), len(content))

    def add_json(self, name: str, value: Any) -> None:
        self.add(name, json.dumps(value).encode())

    def add_file(self, name: str, path: Path) -> None:
        """A file that is deleted after it was opened is still copied whole."""
        with path.open("rb") as file:
            self._add(name, file, os.fstat(file.fileno()).st_size)

    def _add(self, name: str, source: IO[bytes], size: int) -> None:
        # Written by hand, as `TarFile` keeps every member's header in memory.
        header = tarfile.TarInfo(name)
        header.size, header.mode = size, 0o600
        self._stream.write(header.tobuf())
        for block in _blocks(source, size):
            self._stream.write(block)
        self._stream.write(bytes(-size % tarfile.BLOCKSIZE))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file is its owner's alone, and gets its name only once it is whole and on disk."""
    with TemporaryDirectory(dir=path.parent, prefix=".triagem-partial-") as folder:
        partial = Path(folder, "backup")
        partial.touch(mode=0o600)
        with partial.open("r+b") as file:
            with zstandard.ZstdCompressor(level=3, threads=2).stream_writer(file, closefd=False) as stream:
                yield Writer(stream)
                stream.write(bytes(2 * tarfile.BLOCKSIZE))
            file.write(TRAILER + _digest(file, file.tell()))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


@contextmanager
def reading(path: Path) -> Iterator[Iterator[tuple[str, IO[bytes]]]]:
    """Checks the whole file, then yields its members' names and contents, in order."""
    with path.open("rb") as file:
        size = max(os.fstat(file.fileno()).st_size - TRAILER_BYTES, 0)
        file.seek(size)
        trailer = file.read(TRAILER_BYTES)
        if not trailer.startswith(TRAILER) or trailer != TRAILER + _digest(file, size):
            raise damaged()
        file.seek(0)
        try:
            stream = zstandard.ZstdDecompressor().stream_reader(file, closefd=False)
            with stream, tarfile.open(fileobj=stream, mode="r|") as tar:
                yield _members(tar)
        except (zstandard.ZstdError, tarfile.TarError) as error:
            raise damaged() from error


def damaged() -> Refused:
    return Refused(_("This file is not a whole Triagem backup: it is cut short, damaged or something else."))


def _members(tar: tarfile.TarFile) -> Iterator[tuple[str, IO[bytes]]]:
    while member := tar.next():
        content = tar.extractfile(member) if member.isreg() else None
        if content is None or {"", ".", ".."} & set(member.name.split("/")):
            raise damaged()
        yield member.name, content
        tar.members.clear()  # type: ignore[attr-defined]


def _digest(file: IO[bytes], size: int) -> bytes:
    file.seek(0)
    digest = hashlib.sha256()
    for block in _blocks(file, size):
        digest.update(block)
    return digest.digest()


def _blocks(file: IO[bytes], size: int) -> Iterator[bytes]:
    while size:
        if not (block := file.read(min(size, BLOCK))):
            raise OSError(_("A file got shorter while it was being read."))
        size -= len(block)
        yield block
