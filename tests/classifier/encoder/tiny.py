"""A tiny encoder with random weights, and made-up cases that it can learn in a few steps."""

import json
import random

import torch
from tokenizers import Tokenizer, normalizers, pre_tokenizers, processors
from tokenizers.models import WordLevel
from transformers import AutoConfig, AutoModelForMaskedLM, PreTrainedTokenizerFast

from classifier.encoder.contract import Lesson
from classifier.taxonomy.tree import Subject, Taxonomy

PARENTS = {"1": None, "2": None, "11": "1", "21": "2", "111": "11", "112": "11", "211": "21", "22": "2"}
TABLE = Taxonomy(Subject(code, parent, f"Assunto {code}") for code, parent in PARENTS.items())
CLUES = {"111": "aluguel", "112": "fiador", "211": "bagagem", "22": "tarifa"}
FILLER = ["autor", "pede", "dano", "valor", "contrato", "prazo", "juros", "prova"]
SIGNS = ["!", "?"]
"""The sparse engine does not read punctuation, so only an encoder can learn from these."""
CODES, EVICTION = ("4832", "6226"), "14915"
SPECIAL = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "mask_token": "[MASK]",
}
WORDS = [*SPECIAL.values(), *CLUES.values(), *FILLER, *SIGNS, "nome", "joaquim"]
SHAPES = {
    "electra": {"embedding_size": 16},
    "longformer": {"attention_window": 8},
    "big_bird": {
        "block_size": 2,
        "num_random_blocks": 1,
        "bos_token_id": 2,
        "eos_token_id": 3,
        "sep_token_id": 3,
    },
}
QUICK = {
    "preset": "full", "layers": 1, "window": 16, "overlap": 2, "trained_windows": 0, "batch": 16, "epochs": 3,
    "rate": 1e-3, "word_rate": 1e-2, "head_rate": 2e-2, "dropout": False,
}  # fmt: skip


def tokenizer():
    made = Tokenizer(WordLevel({word: index for index, word in enumerate(WORDS)}, "[UNK]"))
    made.normalizer, made.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    made.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return made


def config(kind, **changes):
    shape = {
        "vocab_size": len(WORDS), "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2,
        "intermediate_size": 32, "max_position_embeddings": 80, "pad_token_id": 0,
    }  # fmt: skip
    return AutoConfig.for_model(kind, **shape | SHAPES.get(kind, {}) | changes)


def build(folder, kind="bert"):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    AutoModelForMaskedLM.from_config(config(kind)).save_pretrained(folder)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer(), **SPECIAL).save_pretrained(folder)
    return str(folder)


def filler(draw, count):
    return " ".join(draw.choices(FILLER, k=count))


def lessons(count, seed, before=0, after=0):
    """Each has its subject's clue between this many words that say nothing, after a few that vary."""
    draw, codes = random.Random(seed), list(CLUES) * (count // len(CLUES))
    return [
        Lesson(
            " ".join(
                [
                    filler(draw, draw.randrange(3, 5)),
                    *["dano"] * before,
                    *[CLUES[code]] * (5 + (before + after) // 2),
                    *["dano"] * after,
                ]
            ),
            (tuple(TABLE.path(code)),),
        )
        for code in codes
    ]


def signed(count, codes, seed=0, opening="O autor pede indenização por dano moral."):
    """Pairs of a text and one of two codes, which only the text's punctuation tells apart."""
    draw = random.Random(seed)
    return [
        (f"{opening} {filler(draw, 5)}{f' {SIGNS[number % 2]}' * 6}", codes[number % 2])
        for number in range(count)
    ]


def write_history(folder):
    """Decided cases of three real subjects, two of which only an encoder can tell apart."""
    cases = signed(320, CODES) + signed(90, [EVICTION] * 2, opening="Despejo por falta de pagamento.")
    rows = [
        json.dumps({"id": str(n), "text": text, "subject_code": code}) for n, (text, code) in enumerate(cases)
    ]
    (folder / "history.jsonl").write_text("\n".join(rows))
    return folder / "history.jsonl"
