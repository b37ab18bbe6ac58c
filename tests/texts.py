"""Model-written petitions for tests: the shipped samples, and any number of one made-up kind."""

import random
from pathlib import Path

import webapp

_SAMPLES = sorted((Path(webapp.__file__).parent / "petitions" / "samples").glob("*.txt"))
CREDIT_LISTING, EVICTION, OVERTIME, SICK_PAY, HEALTH_PLAN, ALIMONY = (
    path.read_text(encoding="utf-8") for path in _SAMPLES
)

_FACTS = [
    "A mala despachada no balcão não apareceu na esteira do aeroporto de destino.",
    "O passageiro preencheu o relatório de irregularidade de bagagem ainda no desembarque.",
    "Foi preciso comprar roupas e artigos de higiene durante toda a viagem.",
    "A companhia aérea prometeu localizar a bagagem, mas nunca deu resposta.",
    "Dentro da mala havia presentes, medicamentos e equipamentos de trabalho.",
    "A oferta de milhas como compensação não cobre o prejuízo sofrido.",
    "Passadas três semanas, o extravio foi reconhecido como definitivo.",
]


def lost_luggage(number):
    """The `number`th petition about a lost suitcase. The guide files these under 4832."""
    draw = random.Random(number)
    return (
        "EXCELENTÍSSIMO SENHOR JUIZ DO JUIZADO ESPECIAL CÍVEL DE VILA EXEMPLO\n"
        "FULANO EXEMPLO, brasileiro, vem propor\nAÇÃO DE INDENIZAÇÃO POR EXTRAVIO DE BAGAGEM\n"
        f"em face de AÉREA FICTÍCIA S.A.\nDOS FATOS\nO autor viajou no voo {1000 + number} da ré. "
        f"{' '.join(draw.sample(_FACTS, 5))}\nDOS PEDIDOS\n"
        f"Requer a condenação da ré a indenizar a bagagem extraviada, em R$ {draw.randint(2, 30)}.000,00."
    )


def case_number(sequence, branch=8):
    origin = f"2025{branch}260100"
    check = 98 - int(f"{sequence:07}{origin}00") % 97
    return f"{sequence:07}-{check:02}.2025.{branch}.26.0100"
