"""The guide and the table as arrays, built once and kept in a cache folder."""

import hashlib
import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np

from classifier.evidence import arrays
from classifier.evidence.arrays import Stored
from classifier.evidence.columns import Columns
from classifier.evidence.namesakes import Namesakes
from classifier.evidence.profiles import Field, Profiles
from classifier.evidence.provisions import Provisions
from classifier.evidence.standing import Standing
from classifier.evidence.titles import Titles
from classifier.evidence.wording import Wording
from classifier.guide.entries import load_guide

GUIDE_SOURCES = (Wording, Namesakes, Titles, Provisions, Standing)

_PACKAGE = Path(__file__).parents[1]
_INPUTS = ("guide/areas/*.toml", "legal/*.py", "legal/data/*", "evidence/*.*", "ranking/index.py")
_INDEXES_KEPT = 3
_ABANDONED_AFTER_SECONDS = 3600


def build_index(profiles: Profiles) -> Stored:
    stored = {name: array for source in GUIDE_SOURCES for name, array in source.index(profiles).items()}
    from_guide = (profiles.fields != Field.GLOSSARY) & (profiles.volumes[profiles.owners] >= 0)
    return stored | {"in_guide": np.append(from_guide @ profiles.items > 0, False), "common": profiles.common}


def cached_index(columns: Columns, folder: Path) -> Stored:
    """Read the index for this table, guide and code, or build and store it."""
    path = folder / f"index-{_fingerprint(columns)}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile):
        return arrays.load(path)
    index = build_index(Profiles(columns, load_guide()))
    draft = folder / f"draft-{uuid4().hex}"
    with suppress(OSError):  # A full disk only costs the next process the time to build it again.
        folder.mkdir(parents=True, exist_ok=True)
        try:
            arrays.save(draft, index)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _prune(folder)
    return index


@cache
def package_fingerprint() -> str:
    """Changes with the guide, and with the code that reads and indexes text."""
    files = sorted(file for pattern in _INPUTS for file in _PACKAGE.glob(pattern))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def _fingerprint(columns: Columns) -> str:
    digest = hashlib.sha256(package_fingerprint().encode())
    for code in columns.below:
        subject = columns.taxonomy[code]
        facts = (code, subject.parent or "", subject.name, subject.glossary, subject.norm, subject.article)
        digest.update("\0".join([*facts, *sorted(subject.not_in), str(subject.active)]).encode())
    return digest.hexdigest()[:24]


def _prune(folder: Path) -> None:
    """Keep the latest few indexes: during an upgrade, other processes still use an older one."""
    with suppress(FileNotFoundError):  # Another process is pruning too.
        for stale in sorted(folder.glob("index-*.npz"), key=os.path.getmtime)[:-_INDEXES_KEPT]:
            stale.unlink()
        for draft in folder.glob("draft-*"):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()
