"""Finds whom a petition addresses, and the branch of the judiciary that this implies."""

import re

from classifier.legal.keywords import Keywords
from classifier.legal.layout import Repaired
from classifier.legal.parts import Kind, Span
from classifier.taxonomy.tree import Branch

_WITHIN = 2_000
_LONGEST = 220

_SALUTATIONS = Keywords(
    ["excelentissim*", "exm*", "ilustrissim*", "meritissim*", "juiz*", "vara", "varas", "tribunal"]
)
_SALUTATION = re.compile(
    r"(?:excelentissim|exm[oa.º]|ilustrissim|meritissim)[^,]{0,100}?\b(?:jui[zs]|desembargador|ministr"
    r"|presidente)|(?P<weak>(?:(?:ao?|mm|dout[ao]r?|egregi[ao]|senhor|meritissimo|respeitavel|r|d|\d{1,3}º?"
    r"|º)[\s.]{1,12}){0,4}(?:juizo|juiza?\b|juizado|vara\b|tribunal|uma das varas))"
)
_STATES = "ac|al|am|ap|ba|ce|df|es|go|ma|mg|ms|mt|pa|pb|pe|pi|pr|rj|rn|ro|rr|rs|sc|se|sp|to"
_END = re.compile(
    r"\n|,(?!\s(?:orfaos|sucessoes|infancia|estado|registros))|\s(?:processo|autos|ip) n"
    rf"|(?P<state>[-/] ?(?:{_STATES})\b(?![^\n]{{0,20}}(?:vara|jui[zs])))"
)
_CONTINUED = re.compile(
    r"\s{1,6}(?:d[aeo]s?\s|jui[zs]|[\d\s.º]{0,8}vara|comarca|civel|federal|trabalho|estado|(?:sub)?secao"
    r"|foro|especial)"
)
_REST_OF_THE_TOWN = re.compile(r"\n[a-z ]{3,20}[-/] ?[a-z ]{2,20}\n")  # "HORIZONTE - MG"
_UNFINISHED = re.compile(r"\b(?:d[aeo]s?|vara)\s{0,6}$")
_BRANCHES = {
    None: re.compile(r"\b(?:eleitoral|militar|supremo tribunal|superior tribunal)\b"),
    Branch.LABOUR: re.compile(
        r"(?<!acidentes do )(?<!acidente do )(?<!acidentes de )(?<!acidente de )trabalh|\btrt\b"
    ),
    Branch.FEDERAL: re.compile(r"(?<!distrito )federa(?:l|is)|secao judiciaria|\b(?:jef|trf)\b"),
    Branch.STATE: re.compile(
        r"direito|comarca|civel|criminal|familia|fazenda|foro|tribunal de justica|juizado"
    ),
}
_STATE_JUDGE = re.compile(r"jui[zs]\S{0,5} de direito")


def addressee(text: Repaired) -> Span | None:
    """It opens with "Excelentíssimo", or else is a line that names a court: "AO JUÍZO DA…"."""
    for at, keyword in text.hits(_SALUTATIONS):
        if at > _WITHIN:
            break
        line = text.lower.rfind("\n", 0, at) + 1
        start = at if keyword.endswith("m*") else at - len(text.lower[line:at].lstrip(" #>:0123456789"))
        match = _SALUTATION.match(text.lower, start)
        if match and (not match["weak"] or _is_emphatic(text, start)):
            return Span(start, _end(text.lower, match.end()), Kind.ADDRESSEE)
    return None


def _is_emphatic(text: Repaired, start: int) -> bool:
    """Tells "Ao Juízo da…" and "À VARA…" from a sentence that begins "A vara…"."""
    return text.plain.startswith("Ao ", start) or not re.search(r"\b[a-z]{4}", text.plain[start : start + 40])


def _end(lower: str, position: int) -> int:
    """At the end of its line, unless that wraps; in a text on one line, at the state or the first comma."""
    limit = min(position + _LONGEST, len(lower))
    while stop := _END.search(lower, position, limit):
        end, position = stop.span()
        if stop["state"]:
            return position
        wraps = _CONTINUED.match(lower, end) or _UNFINISHED.search(lower, end - 10, end)
        if stop[0] != "\n" or not (wraps or _REST_OF_THE_TOWN.match(lower, end)):
            return end
    return limit


def implied_branch(text: Repaired, span: Span) -> Branch | None:
    """The branch of the court addressed, or none for an electoral, military or superior court."""
    court = " ".join(text.lower[span.start : span.end].split())
    branch = next((branch for branch, sign in _BRANCHES.items() if sign.search(court)), None)
    by_delegation = branch is Branch.FEDERAL and _STATE_JUDGE.search(court) and "comarca" in court
    return Branch.STATE if by_delegation else branch
