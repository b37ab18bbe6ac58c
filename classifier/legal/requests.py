"""Finds requests and stock formulas by their wording, with or without a heading over them."""

import re

from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.parts import Kind, Span

_TURNS = ("exposto", "isto posto", "isso posto", "posto isso", "posto isto", "ex positis", "diante disso")
_ASKING = (
    *("requer", "requerem", "requereu", "requereram", "requerendo", "pede", "pedem", "pediu", "pediram"),
    *("pleiteia", "pleiteiam", "pleiteou", "pleitearam", "pugna", "pugnam", "pugnou", "pugnaram"),
    *("postula", "postulam", "postulou", "postularam"),
)
_CLOSINGS = ("nestes termos", "nesses termos", "termos em que", "deferimento")
_STOCK = (
    *(
        "gratuidade",
        "justica gratuita",
        "judiciaria gratuita",
        "honorarios",
        "custas",
        "sucumbencia",
        "citacao",
    ),
    *("audiencia", "intimacoes", "prioridade", "onus da prova", "meios de prova", "provas", "protesta"),
    *("valor da causa", "a causa o valor", "causa o valor"),
)
_CUES = Keywords([*_TURNS, *_ASKING, *_CLOSINGS, *_STOCK])
_THEN_ASKS = re.compile(r"[^.]{0,200}?\b(?:requer|pede|pleite|postul|pugn|denuncio|reclama\b)")
_CLOSES = re.compile(
    r"(?:nes[ts]es termos|termos em que)[\s,.]{1,8}(?:p\b|pede|espera|aguarda|requer def|e\.)|deferimento"
)
_ASKED_FOR = re.compile(r"\b(?:pedem?|espera|aguarda|p\.|e\.)\s{1,3}$")
_SENTENCE_END = re.compile(
    r"[.;](?<!\bart\.)(?<!\barts\.)(?<!\b[a-z]\.)(?<!\bexa\.)(?<!\bfls\.)(?=\s|$)|:\s{0,3}\n|\n\s{0,3}\n"
)
_SUBSTANCE = re.compile(
    r"indeniza|\bdanos?\b|declara(?:r|d[ao]|cao d[ae] (?!hipo|pobr))|restitui|devolu|rescis|despejo|aliment"
    r"|beneficio d[eo] (?!just|grat)|contratuais|arbitr|\bdebito|\bdivida|alugue|verbas|reintegra|revis"
    r"|nulidade|aposentad|procedente|incurso"
)
_LONGEST_SENTENCE = 600


def requests(text: Repaired, body: int, sections: list[Span]) -> list[Span]:
    """Spans to lay over `sections`, in this order: unheaded requests, stock clauses, and the closing."""
    lower = text.lower
    cues = [(at, cue) for at, cue in text.hits(_CUES) if at >= body]
    asked = [section for section in sections if section.kind is Kind.REQUESTS]
    found = [] if asked else _unheaded(text, body, cues)
    pending = (asked or found)[::-1]
    stock: list[Span] = []
    closing = None
    for at, cue in cues:
        while pending and pending[-1].end <= at:
            pending.pop()
        if cue in _STOCK and not (stock and at < stock[-1].end):
            if (pending and pending[-1].start <= at) or "gratui" in cue or "causa" in cue:
                stock.append(_stock_clause(lower, body, at))
        elif cue in _CLOSINGS and _CLOSES.match(lower, at) and not (closing and at - closing < 60):
            asks = _ASKED_FOR.search(lower, max(at - 10, 0), at)
            closing = at if cue != "deferimento" else asks.start() if asks else closing
    ending = [Span(closing, len(lower), Kind.BOILERPLATE)] if closing and closing > len(lower) / 2 else []
    return [*found, *stock, *ending]


def _unheaded(text: Repaired, body: int, cues: list[tuple[int, str]]) -> list[Span]:
    """From the last "Ante o exposto, requer" to the end; or else each sentence that asks for something."""
    lower = text.lower
    for at, cue in reversed(cues):
        if cue in _TURNS and at > (body + len(lower)) / 2 - 200 and _THEN_ASKS.match(lower, at):
            return [Span(max(_sentence(lower, body, at)[0], at - 30), len(lower), Kind.REQUESTS)]
    found: list[Span] = []
    for at, cue in cues:
        if cue in _ASKING and not (found and at < found[-1].end):
            start, end = _sentence(lower, body, at)
            if at - start < 40:
                opens_a_list = ":" in lower[at : min(end, at + 60)] and at > len(lower) / 2
                found.append(Span(start, len(lower) if opens_a_list else end, Kind.REQUESTS))
    return found


def _sentence(lower: str, body: int, at: int) -> tuple[int, int]:
    start = max(at - _LONGEST_SENTENCE // 2, body)
    for stop in _SENTENCE_END.finditer(lower, start, at):
        start = stop.end()
    end = _SENTENCE_END.search(lower, at, at + _LONGEST_SENTENCE)
    return start, end.end() if end else min(at + _LONGEST_SENTENCE, len(lower))


def _stock_clause(lower: str, body: int, at: int) -> Span:
    """The sentence around a stock request; only the phrase itself where the sentence also asks for more."""
    start, end = _sentence(lower, body, at)
    if lower.startswith("\nvalor", at - 1) or _SUBSTANCE.search(lower, start, at):
        start = at
    if substance := _SUBSTANCE.search(lower, at, end):
        comma = lower.find(",", at, substance.start())
        end = comma if comma > 0 else substance.start()
    return Span(start, end, Kind.BOILERPLATE)
