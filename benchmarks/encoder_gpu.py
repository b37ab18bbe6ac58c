"""Every check of the CUDA path: `python -m benchmarks.encoder_gpu`. It fails at the first that is missed."""

# mypy: allow-untyped-calls

import json
import subprocess
import sys
from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.encoder import GPU, MINILM, clock, fit, report, study_of, subset, timed
from benchmarks.encoder_plain import Plain
from classifier.encoder import backend, windows
from classifier.encoder.hardware import best_device
from classifier.encoder.options import resolve
from classifier.legal.masking import mask
from classifier.legal.normalise import normalise
from tests.classifier.encoder import tiny
from tests.installation import Installation

TOKENS, TARGET = 256, 2


def through_a_worker(work: Path) -> None:
    """A petition that only the encoder can place, uploaded to a served installation."""
    recipe = tiny.QUICK | {"encoder": tiny.build(work / "tiny")}
    with Installation(work / "home") as court:
        court.run("import", tiny.write_history(work))
        settings = [f"--set={name}={json.dumps(value)}" for name, value in recipe.items()]
        court.run("train", "--encoder", recipe["encoder"], *settings)
        (model,) = court.json("models")
        court.serve()
        api = court.person("ana", "--role", "admin")
        cases = tiny.signed(2, tiny.CODES, seed=1)
        found = [api.settled(api.upload(text * 3))["subjects"][0]["code"] for text, _ in cases]
        device = model["card"]["encoder"]["device"]
        report("through a Celery worker", device=device, found=found)
        assert found == list(tiny.CODES), court.log
        assert (device != "CPU") == GPU


@patch.multiple(windows, mask=cache(mask), normalise=cache(normalise))
def speed(work: Path, encoder: str, size: int, epochs: int) -> list[float]:
    """Both sides read the same first tokens. Masking and normalising are timed apart."""
    documents = subset("claims-train", size)
    study, texts = study_of(documents), [document.text for document in documents]
    same_work = {"preset": "full", "strategy": "first", "window": TOKENS, "dropout": False}
    cutter = windows.Cutter(tiny.tokenizer(), resolve(same_work, gpu=GPU))
    report("masking and normalising", texts=size, seconds=timed(lambda: cutter.cut(texts))[1])
    seconds = fit(study, work / "speed", encoder=encoder, epochs=epochs, **same_work)
    cases = [(document.text, document.codes[0]) for document in documents]
    plain = Plain(encoder, [code for _, code in cases], tokens=TOKENS, device=best_device().type, bf16=False)
    training = epochs * len(study.lessons()) / plain.fit(cases, seconds, clock)
    served = backend.load(work / "speed")
    served.probabilities(texts[:8])
    inference = timed(lambda: plain.probabilities(texts))[1] / timed(lambda: served.probabilities(texts))[1]
    report("times a plain fp32 loop", training=round(training, 2), inference=round(inference, 2))
    return [training, inference]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="google-bert/bert-base-multilingual-cased")
    parser.add_argument("--rehearse", action="store_true", help="try this script on a CPU, with a few texts")
    arguments = parser.parse_args()
    if not (GPU or arguments.rehearse):
        sys.exit("torch finds no CUDA device.")
    with TemporaryDirectory() as work:
        through_a_worker(Path(work))
        if arguments.rehearse:
            speed(Path(work), MINILM, size=8, epochs=1)
            return
        subprocess.run([sys.executable, "-m", "pytest", "tests/classifier/encoder"], check=True)
        if min(speed(Path(work), arguments.encoder, size=12_000, epochs=5)) < TARGET:
            sys.exit(f"Less than {TARGET} times as fast as the plain loop.")


if __name__ == "__main__":
    main()
