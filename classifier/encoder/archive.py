"""A model as one file, to train on one machine and serve on another. Neither direction needs torch."""

import json
import re
import shutil
import zlib
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from safetensors import SafetensorError, safe_open
from scipy.sparse import csr_array

from classifier.encoder.combined import Encoder
from classifier.encoder.contract import BLEND, FOLDER, SHAPE, TOKENIZER, WEIGHTS, Progress
from classifier.encoder.limits import MAX_MODEL_BYTES, MAX_MODEL_FILES
from classifier.encoder.options import Options
from classifier.encoder.problems import EncoderProblem, Reason
from classifier.ranking import model as sparse
from classifier.taxonomy.tree import Branch

_FORMAT = 1
_MANIFEST = "triagem-model.json"
_MAX_MANIFEST_BYTES = 2**22
_ENCODER_FILES = {f"{FOLDER}/{name}" for name in (WEIGHTS, TOKENIZER, SHAPE, BLEND)}
_SPARSE_FILE = re.compile(r"[a-z_]+\.(json|npz)")
_DAMAGE = (
    BadZipFile, zlib.error, EOFError, RuntimeError, SafetensorError, sparse.UnreadableModel,
    AttributeError, LookupError, TypeError, ValueError,
)  # fmt: skip


def write_archive(folder: Path, card: dict[str, Any], into: Path | IO[bytes]) -> None:
    """A ZIP without the one file that names cases. Weights do not compress, so nothing is compressed."""
    with ZipFile(into, "w", strict_timestamps=False) as archive:
        archive.writestr(_MANIFEST, json.dumps({"format": _FORMAT, "card": card}, indent=2))
        for file in sorted(folder.rglob("*")):
            if _belongs(name := file.relative_to(folder).as_posix()):
                archive.write(file, name)


def read_archive(source: Path | IO[bytes], into: Path) -> dict[str, Any]:
    """Unpacks and checks a model in the new folder `into`, and returns its card. A failure leaves none."""
    into.mkdir(parents=True)
    try:
        with ZipFile(source) as archive:
            card = _card(archive)
            for name in filter(_belongs, archive.namelist()):
                (into / name).parent.mkdir(exist_ok=True)
                with archive.open(name) as packed, (into / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
        _check(into, card)
    except BaseException as error:
        shutil.rmtree(into)
        if isinstance(error, sparse.UnreadableModel) and error.reason == sparse.Reason.TOO_NEW:
            raise EncoderProblem(Reason.TOO_NEW) from error
        if isinstance(error, _DAMAGE):
            raise EncoderProblem(Reason.NOT_A_MODEL) from error
        raise
    return card


def _belongs(name: str) -> bool:
    """These names are the only paths that are ever written, whatever else an archive holds."""
    return name in _ENCODER_FILES or bool(_SPARSE_FILE.fullmatch(name) and name != sparse.CASES)


def _check_size(archive: ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MAX_MODEL_FILES or sum(member.file_size for member in members) > MAX_MODEL_BYTES:
        raise EncoderProblem(Reason.TOO_LARGE)


def _card(archive: ZipFile) -> dict[str, Any]:
    with archive.open(_MANIFEST) as file:
        # The card goes into the database, which takes neither NaN nor a null character.
        text = file.read(_MAX_MANIFEST_BYTES).replace(rb"\u0000", b"")
    manifest = json.loads(text, parse_constant=lambda _: None)
    if manifest["format"] > _FORMAT:
        raise EncoderProblem(Reason.TOO_NEW)
    _check_size(archive)
    return dict(manifest["card"])


def _check(folder: Path, card: dict[str, Any]) -> None:
    """Raises if any part would not load."""
    if scope := card.get("scope"):
        _require(re.fullmatch(r"\w{0,30}", scope["root"]) and scope["branch"] in ["", *Branch])
        _require((scope["root"] or scope["branch"]) and "encoder" in card)
    else:
        for file in folder.glob("*.npz"):
            with ZipFile(file) as inner:
                _check_size(inner)
        for array in sparse.Model.load(folder).arrays.values():
            if isinstance(array, csr_array):
                array.check_format(full_check=True)  # SciPy trusts a matrix's indices when it computes.
        _require(type(card["counts"]["cases"]) is int)
        _check_scores(card["scores"])
    if "encoder" in card:
        _check_encoder_card(card["encoder"])
        _require(all((folder / name).is_file() for name in _ENCODER_FILES))
        _require(all(0 < min(pair) <= max(pair) < 10 for pair in Encoder(folder / FOLDER).weights.values()))
        Options(**json.loads((folder / FOLDER / SHAPE).read_bytes())["options"])
        _require(json.loads((folder / FOLDER / TOKENIZER).read_bytes())["model"])
        with safe_open(folder / FOLDER / WEIGHTS, "numpy") as weights:
            _require(weights.keys())


def _check_scores(scores: dict[str, dict[str, float]]) -> None:
    _require(all(0 <= value <= 1 for row in scores.values() for value in row.values()))


def _check_encoder_card(facts: dict[str, Any]) -> None:
    _require(0 < len(facts["name"].strip()) <= len(facts["name"]) <= 300 and facts["seconds"] >= 0)
    _check_scores(facts["scores"])
    _require(not facts["blend"] or all("top1" in facts["scores"][name] for name in ("combined", "sparse")))
    for stage in (Progress(**stage) for stage in facts["stages"]):
        checks = [(check["step"], check["loss"], check["top1"]) for check in stage.checks]
        _require(stage.stage in ("language", "words", "subjects") and stage.steps >= 0)
        _require(all(min(step, loss) >= 0 for step, loss in stage.losses))
        _require(all(min(check) >= 0 for check in checks))


def _require(condition: object) -> None:
    if not condition:
        raise EncoderProblem(Reason.NOT_A_MODEL)
