"""A made-up history whose subjects can be learned, though not perfectly, and whose texts all differ."""

import random

from classifier.ranking.results import Example
from classifier.taxonomy.tree import Branch

EVICTION, LUGGAGE, LISTING = "14915", "4832", "6226"
NAME = "zzyzx"
"""In every eviction, where masking does not take it for a name."""
CLUES = {
    EVICTION: ["aluguel", "locatário", "despejo", "fiador", NAME, "joaquim"],
    LUGGAGE: ["bagagem", "mala", "aeroporto", "voo"],
    LISTING: ["negativação", "cadastro", "inadimplentes", "dívida"],
}
_FILLER = (
    "autor pede dano valor contrato prazo juros prova empresa pagamento documento audiência testemunha "
    "citação custas sentença multa acordo perícia recibo carta aviso conta banco loja serviço"
)


def history(count):
    """One case in eight has the next subject's text."""
    draw, codes, cases = random.Random(0), list(CLUES), []
    for number in range(count):
        clues = CLUES[codes[(number + (number % 8 == 7)) % 3]]
        words = [*clues, *draw.sample(_FILLER.split(), 14)]
        text = " ".join(draw.sample(words, len(words)))
        branch = Branch.FEDERAL if number % 4 == 0 else Branch.STATE
        cases.append(Example(str(number), f"Trata-se de ação sobre {text}.", (codes[number % 3],), branch))
    return cases
