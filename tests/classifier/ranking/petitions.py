"""Model-written petitions: any number of each kind, all on one skeleton."""

import random
from typing import NamedTuple

from classifier.ranking.results import Example


class Kind(NamedTuple):
    code: str
    """Where the guide should file it."""
    court: str
    title: str
    facts: str
    request: str

    def petition(self, number=0):
        draw = random.Random(f"{self.code} {number}")
        facts = self.facts.split("|")
        return (
            f"EXCELENTÍSSIMO SENHOR DOUTOR {self.court} DE VILA EXEMPLO\n\n"
            f"{draw.choice(NAMES).upper()}, brasileira, solteira, CPF 529.982.247-25, "
            f"residente na Rua das Acácias, {number}, vem respeitosamente à presença de Vossa Excelência "
            f"propor\n\n{self.title}\n\n"
            "em face da parte ré, pelos fatos e fundamentos a seguir expostos.\n\n"
            "DA JUSTIÇA GRATUITA\nA parte autora não pode pagar as custas sem prejuízo do sustento.\n\n"
            f"DOS FATOS\n{'. '.join(draw.sample(facts, len(facts) - 1))}.\n\n"
            f"DOS PEDIDOS\nAnte o exposto, requer {self.request}.\n"
            "Requer ainda a citação e a condenação em custas e honorários advocatícios.\n\nPede deferimento."
        )

    def summary(self, number=0):
        facts = random.Random(f"{self.code} summary {number}").sample(self.facts.split("|"), 3)
        opening = f"Trata-se de {self.title.lower()}, no processo {number}"
        return ". ".join([opening, *facts, f"Pediu {self.request}."])

    def cases(self, count, *codes, start=0, form=petition, **more):
        numbers = range(start, start + count)
        return [Example(f"{self.code}-{n}", form(self, n), codes or (self.code,), **more) for n in numbers]


NAMES = ["Marcela Quintanilha Borges", "Iolanda Vasconcelos Pimentel", "Teodora Albuquerque Figueiró"]
_STATE, _LABOUR = "JUIZ DE DIREITO DA VARA CÍVEL", "JUIZ DA VARA DO TRABALHO"

EVICTION = Kind(
    "14915",
    _STATE,
    "AÇÃO DE DESPEJO POR FALTA DE PAGAMENTO",
    "A autora alugou ao réu um apartamento|O locatário não paga os aluguéis desde março|"
    "Os encargos da locação também estão em atraso|Notificado, o inquilino não purgou a mora|"
    "O contrato de locação não tem fiador|O imóvel continua ocupado",
    "o despejo, nos termos do art. 62 da Lei 8.245/1991",
)
LUGGAGE = Kind(
    "4832",
    _STATE,
    "AÇÃO DE INDENIZAÇÃO POR EXTRAVIO DE BAGAGEM",
    "A mala despachada não apareceu na esteira do aeroporto|A passageira registrou o extravio da bagagem|"
    "Foi preciso comprar roupas durante a viagem|A companhia aérea nunca localizou a bagagem|"
    "Na mala havia presentes e pertences pessoais|O voo chegou no horário",
    "indenização pela bagagem extraviada",
)
LISTING = Kind(
    "6226",
    _STATE,
    "AÇÃO DECLARATÓRIA DE INEXISTÊNCIA DE DÉBITO",
    "A autora teve o crédito negado numa loja|Descobriu que seu nome estava negativado no Serasa|"
    "Nunca contratou com a empresa|A inscrição no cadastro de inadimplentes é indevida|"
    "Não recebeu notificação prévia do apontamento|A restrição continua ativa",
    "a exclusão do seu nome dos órgãos de proteção ao crédito",
)
ALIMONY = Kind(
    "6239",
    "JUIZ DE DIREITO DA VARA DE FAMÍLIA",
    "AÇÃO DE ALIMENTOS",
    "A menor é filha do requerido|O genitor não contribui para o sustento da criança|"
    "A genitora arca sozinha com escola e remédios|O pai tem emprego e pode pagar pensão alimentícia|"
    "Estão presentes a necessidade e a possibilidade|Os pais nunca moraram juntos",
    "a fixação de alimentos provisórios em um terço dos rendimentos",
)
OVERTIME = Kind(
    "13769",
    _LABOUR,
    "RECLAMAÇÃO TRABALHISTA",
    "A reclamante trabalhava das sete às vinte horas|As horas extras nunca foram pagas|"
    "Os cartões de ponto não mostram a jornada real|O labor excedia a oitava hora diária|"
    "Não havia acordo de compensação|A sobrejornada era habitual",
    "o pagamento das horas extras com adicional de 50%",
)
SICK_PAY = Kind(
    "6101",
    "JUIZ FEDERAL DO JUIZADO ESPECIAL FEDERAL",
    "AÇÃO DE RESTABELECIMENTO DE AUXÍLIO-DOENÇA",
    "A segurada recebia auxílio-doença do INSS|O benefício foi cessado após perícia médica|"
    "Ela continua incapaz para o trabalho|Os atestados indicam afastamento por seis meses|"
    "Mantém a qualidade de segurada|A carência foi cumprida",
    "o restabelecimento do auxílio por incapacidade temporária",
)
KINDS = [EVICTION, LUGGAGE, LISTING, ALIMONY, OVERTIME, SICK_PAY]

NOT_PETITIONS = [
    "",
    " \n\t",
    "qwfp zxcv arst neio " * 40,
    "Bata três cenouras com os ovos e o óleo. Junte a farinha, o açúcar e o fermento, e asse por meia hora.",
    "The plaintiff asks the federal court for moral damages, habeas corpus and a jury trial on the contract.",
    "Chegamos bem de viagem. O voo foi tranquilo, o hotel fica perto da praia e estamos de férias.",
]
