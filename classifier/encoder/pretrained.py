"""Builds a Hugging Face encoder: from the hub or a folder to train it, and from plain values to serve it."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
import transformers
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from classifier.encoder.options import Options
from classifier.encoder.problems import EncoderProblem, Reason

# Or transformers would ask a service of the hub to convert weights that are in an older format.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]

_FETCH_KERNELS = {"mra", "yoso"}


class Pretrained(NamedTuple):
    body: Any
    tokenizer: Tokenizer
    mask_token: int | None


def fetch(options: Options) -> Pretrained:
    """The only place that may contact the hub. Code that comes with a model is never run."""
    try:
        config = AutoConfig.from_pretrained(options.encoder, trust_remote_code=False)
        config = _config(_adjusted(config.to_dict(), config, options))
        tokenizer: Any = AutoTokenizer.from_pretrained(options.encoder, trust_remote_code=False)
        body = AutoModel.from_pretrained(options.encoder, config=config, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise EncoderProblem(Reason.NOT_FOUND, options.encoder) from error
    # A folder without a vocabulary yields a tokenizer that knows only its own marks.
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids):
        raise EncoderProblem(Reason.UNSUPPORTED, options.encoder)
    return Pretrained(_without_pooler(body), tokenizer.backend_tokenizer, tokenizer.mask_token_id)


def with_language_head(body: Any, options: Options) -> Any:
    """The encoder's masked-language model, around this very body."""
    whole = AutoModelForMaskedLM.from_pretrained(options.encoder, config=body.config, dtype=torch.float32)
    setattr(whole, whole.base_model_prefix, body)
    return whole


def rebuild(settings: Mapping[str, Any]) -> Any:
    """An encoder of this shape, waiting for its weights. It reads no file and contacts no host."""
    config = _config(settings)
    return _without_pooler(AutoModel.from_config(config, dtype=torch.float32))  # type: ignore[no-untyped-call]


def _config(settings: Mapping[str, Any]) -> Any:
    """Some settings name code or kernels to fetch, so only those that give the network's shape are kept."""
    kind = settings["model_type"]
    if kind not in MODEL_FOR_MASKED_LM_MAPPING_NAMES.keys() - _FETCH_KERNELS:
        raise EncoderProblem(Reason.UNSUPPORTED, kind)
    stock = AutoConfig.for_model(kind)
    if stock.is_encoder_decoder or stock.sub_configs:
        raise EncoderProblem(Reason.UNSUPPORTED, kind)
    known = {name for name in stock.to_dict() if not name.startswith("_")} - {"model_type"}
    shape = {name: value for name, value in settings.items() if name in known or name in _EXTRAS}
    return AutoConfig.for_model(kind, **shape)


_EXTRAS = {
    # DeBERTa reads these, though its configuration does not declare them.
    "position_buckets", "norm_rel_ebd", "share_att_key", "conv_kernel_size", "conv_act", "conv_groups",
    "attention_head_size", "embedding_size",
}  # fmt: skip


def _adjusted(settings: dict[str, Any], config: Any, options: Options) -> dict[str, Any]:
    if not options.dropout:
        settings |= {name: 0.0 for name, value in settings.items() if "dropout" in name and value}
    depth = getattr(config, "num_hidden_layers", 0)
    if 0 < options.layers < depth:
        settings[config.attribute_map.get("num_hidden_layers", "num_hidden_layers")] = options.layers
        for name in ("attention_window", "layer_types"):
            if isinstance(settings.get(name), list):
                settings[name] = settings[name][: options.layers]
    return settings


def _without_pooler(body: Any) -> Any:
    if hasattr(body, "pooler"):
        body.pooler = None
    return body
