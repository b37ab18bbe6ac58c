import json

import numpy as np
import pytest
import torch
from transformers import AutoModel

from classifier.encoder import backend, predictor
from classifier.encoder.contract import SHAPE
from classifier.encoder.lean import Lean
from classifier.encoder.network import Network
from classifier.encoder.options import Options
from classifier.encoder.rounding import Rounded
from tests.classifier.encoder import tiny

LABELS = [(tuple(tiny.TABLE.path(code)),) for code in tiny.CLUES]


def untrained(kind="bert", **options):
    """Its weights are large enough for every layer to matter."""
    torch.manual_seed(0)
    body = AutoModel.from_config(tiny.config(kind, initializer_range=0.15))
    body.pooler = None
    network = Network(body, LABELS, Options(**{"window": 48} | options)).eval()
    torch.nn.init.normal_(network.heads[-1].weight, std=0.2)
    return network


def windows(width, seed=0):
    return list(np.random.default_rng(seed).integers(len(tiny.WORDS), size=(4, width)))


@pytest.mark.parametrize("kind", ["bert", "roberta", "xlm-roberta", "camembert"])
@torch.no_grad()
def test_the_lean_pass_gives_what_the_stock_one_does(kind):
    network = untrained(kind, word_epochs=1)
    stock = [network.read(windows(width)) for width in (2, 48)]
    assert Lean.suits(network)
    lean = Lean(network)
    torch.testing.assert_close([lean.read(windows(width)) for width in (2, 48)], stock)


@pytest.mark.parametrize(("gain", "close"), [(10, True), (0.1, False)])
@torch.no_grad()
def test_the_last_layer_is_estimated_only_where_that_comes_close(gain, close):
    network = untrained()
    for part in (network.body.encoder.layer[-1].output, network.body.encoder.layer[-1].attention.output):
        part.dense.weight *= gain
    stock, lean = network.read(windows(70)), Lean(network)
    lean.estimate_if_close(windows(70, seed=1))
    error = (lean.read(windows(70)) - stock).norm() / (stock - stock.mean(0)).norm()
    assert (lean.estimates, error > 1e-4, error < 0.2) == (close, close, True)


@torch.no_grad()
def test_rounding_keeps_small_features_beside_a_huge_one():
    torch.manual_seed(0)
    exact, (sample, inputs) = torch.nn.Linear(64, 8), torch.randn(2, 200, 64)
    for values in (sample, inputs):
        values[:, 0] = 500 + 50 * values[:, 0]
    exact.weight[:, 0] /= 50
    error = Rounded(exact, sample)(inputs) - exact(inputs)
    assert error.norm() < 0.05 * (exact(inputs) - exact(inputs).mean(0)).norm()


@pytest.mark.parametrize(("kind", "prompts"), [("bert", False), ("bert", True), ("electra", False)])
def test_a_served_model_ranks_alike_alone_in_a_batch_and_unrounded(tmp_path, kind, prompts):
    predictor.save(untrained(kind, prompts=prompts), LABELS, tiny.tokenizer(), tmp_path / "made")
    texts = ["", *(one.text for one in tiny.lessons(4, 5) + tiny.lessons(4, 6, after=500))]
    served = backend.load(tmp_path / "made")
    exact = predictor.Predictor(tmp_path / "made", torch.device("cpu"), exact=True)
    together, alone = served.probabilities(texts), np.vstack([served.probabilities([text]) for text in texts])
    assert together == pytest.approx(alone, abs=0.03 if backend.has_gpu() else 1e-6)
    assert together == pytest.approx(exact.probabilities(texts), abs=0.05)
    assert np.ptp(together, axis=0).max() > 0.1


def test_settings_that_name_code_are_ignored(tmp_path):
    predictor.save(untrained(), LABELS, tiny.tokenizer(), tmp_path / "made")
    shape = json.loads((tmp_path / "made" / SHAPE).read_text())
    names = ["auto_map", "attn_implementation", "_attn_implementation_internal", "quantization_config"]
    shape["body"] |= dict.fromkeys(names, "elsewhere")
    (tmp_path / "made" / SHAPE).write_text(json.dumps(shape))
    assert "elsewhere" not in vars(backend.load(tmp_path / "made").network.body.config).values()
