"""A small model-written history on two subjects, to import."""

import json
import random

from tests.texts import lost_luggage

LUGGAGE, EVICTION = "4832", "14915"
_FACTS = [
    "O locatário deixou de pagar os aluguéis e os encargos da locação.",
    "O contrato de locação residencial foi firmado pelo prazo de trinta meses.",
    "Notificado, o inquilino não purgou a mora nem desocupou o imóvel.",
    "Estão em aberto também o condomínio e o imposto predial.",
    "A locação não conta com fiador nem com caução.",
    "O locador depende do aluguel para o seu sustento.",
]


def unpaid_rent(number):
    facts = " ".join(random.Random(number).sample(_FACTS, 4))
    return (
        "EXCELENTÍSSIMO SENHOR JUIZ DA VARA CÍVEL DE VILA EXEMPLO\nFULANA EXEMPLO, brasileira, vem propor\n"
        f"AÇÃO DE DESPEJO POR FALTA DE PAGAMENTO\nDOS FATOS\nAlugou ao réu o apartamento {100 + number}. "
        f"{facts}\nDOS PEDIDOS\nRequer a rescisão da locação e o despejo."
    )


def history(wrong, each=20):
    """As JSON Lines. `wrong` gives other subjects to some ids, which run from luggage-0 and eviction-0."""
    kinds = {"luggage": (lost_luggage, LUGGAGE), "eviction": (unpaid_rent, EVICTION)}
    return "\n".join(
        json.dumps({"id": f"{kind}-{n}", "text": write(n), "subject_code": wrong.get(f"{kind}-{n}", code)})
        for kind, (write, code) in kinds.items()
        for n in range(each)
    )
