"""Model-written texts: a petition, and what court systems put around it."""

from pathlib import Path

from classifier.reading.document import Cover
from tests import documents

ADDRESSEE = "EXCELENTÍSSIMO SENHOR JUIZ DE DIREITO DA 1ª VARA CÍVEL DE EXEMPLO"
OPENING = (
    "JOANA MODELO, brasileira, costureira, residente na Rua das Palmeiras, nº 12, vem, por sua advogada, "
    "com fundamento no art. 319 do CPC, propor a presente ação contra "
    "LOJA FICTÍCIA LTDA, pelas razões a seguir."
)
CLOSING = "Dá-se à causa o valor de R$ 12.000,00.\nNestes termos, pede deferimento.\nAna Exemplo, OAB/XX 1234"
_GOODS = ("uma geladeira", "um fogão", "uma bicicleta", "um sofá", "uma televisão", "um armário", "uma mesa")
_MONTHS = ("janeiro", "março", "maio", "julho", "setembro", "novembro")


def facts(count):
    return [
        f"Em {day + 1} de {_MONTHS[day % 6]} a autora comprou {_GOODS[day % 7]} "
        f"da ré, pagou as {day + 2} parcelas "
        f"combinadas e esperou {day + 30} dias pela entrega, que nunca aconteceu, embora tenha reclamado "
        f"{day + 3} vezes pelo telefone da loja."
        for day in range(count)
    ]


def petition(paragraphs=2):
    return "\n".join([ADDRESSEE, OPENING, "DOS FATOS", *facts(paragraphs), "DOS PEDIDOS", CLOSING])


SHORT, LONG = petition(), petition(30)
DOC = Path(__file__).with_name("petition.doc").read_bytes()
"""`SHORT`, saved by LibreOffice as Word 97."""
LETTERHEAD = "MODELO & EXEMPLO ADVOCACIA\nAvenida Central, 100 - Tel. (11) 5555-0100"
EXHIBITS = (
    "PROCURAÇÃO\nPor este instrumento a outorgante nomeia sua advogada para agir em qualquer foro.",
    "Clínica Bom Exemplo\n"
    + "O paciente segue estável e deve retornar dentro de trinta dias para revisão.\n" * 45,
    f"{ADDRESSEE}\nLOJA FICTÍCIA LTDA, já qualificada nos autos, vem apresentar CONTESTAÇÃO.\n"
    "Pede deferimento.",
)

STATE_NUMBER, FEDERAL_NUMBER = "0001234-37.2025.8.26.0100", "5001234-46.2025.4.04.7100"
PROJUDI_NUMBER = "0001234-22.2025.8.16.0001"


def esaj_stamp(code="AbC123x"):
    return (
        "Este documento é cópia do original, assinado digitalmente por "
        "ANA EXEMPLO, protocolado em 03/02/2025 "
        "às 10:15, sob o número 00012343720258260100. Para conferir o original, acesse o site "
        f"https://esaj.exemplo.jus.br/abrirConferencia.do, informe o processo {STATE_NUMBER} e código {code}."
    )


def stamps_of(system, document):
    """The stamps on the pages of a case's first (0), second (1)… document."""
    kind = "OUT" if document else "INIC"
    return {
        "pje": {"footer": documents.pje_footer(12345678 + document)},
        "esaj": {"header": "fls. {page}", "margin": esaj_stamp(f"AbC12{document}x")},
        "eproc": {"footer": f"Processo {FEDERAL_NUMBER}/RS, Evento 1, {kind}{document + 1}, Página {{page}}"},
        "projudi": {
            "header": f"PROJUDI - Processo: {PROJUDI_NUMBER} - Ref. mov. 1.{document + 1} - "
            "Assinado digitalmente por Ana Exemplo\n03/02/2025: JUNTADA DE PETIÇÃO DE INICIAL. "
            f"Arq: {'Documento' if document else 'Petição Inicial'}",
            "margin": "Documento assinado digitalmente, conforme MP nº 2.200-2/2001, Lei nº 11.419/2006, "
            "resolução do Projudi, do TJPR/OE",
        },
    }[system]


SEPARATOR = "PÁGINA DE SEPARAÇÃO\n(Gerada automaticamente pelo sistema.)\nEvento 1"
ORDINARY = "PROCEDIMENTO COMUM CÍVEL"
LISTING = "Inclusão Indevida em Cadastro de Inadimplentes"
COVERS = {
    "pje": (documents.pje_cover(), Cover(documents.CASE_NUMBER, ORDINARY, (LISTING,), False)),
    "pje in two columns": (
        f"Número: {documents.CASE_NUMBER}            Classe: {ORDINARY}\n"
        "Órgão julgador: 1ª Vara Cível de Exemplo     Valor da causa: R$ 12.000,00\n"
        f"Assuntos: {LISTING}\nSegredo de justiça? SIM                      Justiça gratuita? NÃO",
        Cover(documents.CASE_NUMBER, ORDINARY, (LISTING,), True),
    ),
    "pje with many subjects": (
        documents.pje_cover(
            subjects=(
                LISTING,
                "Rescisão do contrato e devolução do dinheiro",
                "Servidão (art. 149-A, III)",
                "Obrigação de Fazer / Não Fazer",
                "Indenização por Dano Moral",
            )
        ),
        Cover(
            documents.CASE_NUMBER,
            ORDINARY,
            (
                LISTING,
                "Rescisão do contrato e devolução do dinheiro",
                "Servidão (art. 149-A, III)",
                "Obrigação de Fazer / Não Fazer",
                "Indenização por Dano Moral",
            ),
            False,
        ),
    ),
    "pje ending with its subject": (
        f"Número: {documents.CASE_NUMBER}\nClasse: {ORDINARY}\nAssunto: Alimentos",
        Cover(documents.CASE_NUMBER, ORDINARY, ("Alimentos",)),
    ),
    "pje with a mistyped number": (
        documents.pje_cover(number="0801234-14.2025.8.20.5001"),
        Cover("", ORDINARY, (LISTING,), False),
    ),
    "pje for labour": (
        "Poder Judiciário\nJustiça do Trabalho\nAção Trabalhista - Rito Ordinário\n"
        "1000123-25.2025.5.02.0001\n"
        "Processo Judicial Eletrônico\nData da Autuação: 03/02/2025\nValor da causa: R$ 12.000,00\nPartes:\n"
        "RECLAMANTE: JOANA MODELO\nADVOGADO: ANA EXEMPLO\n"
        "RECLAMADO: LOJA FICTÍCIA LTDA\nPAGINA_CAPA_PROCESSO_PJE",
        Cover("1000123-25.2025.5.02.0001"),
    ),
    "esaj": (
        "TRIBUNAL DE JUSTIÇA DE EXEMPLO\nRECIBO DO PROTOCOLO\n"
        "PETICIONAMENTO INICIAL - PRIMEIRO GRAU\nDados Básicos\n"
        "Foro: Foro Central\nProcesso: 00012343720258260100\nClasse do Processo: Procedimento Comum Cível\n"
        "Assunto principal: 7779 - Indenização por Dano Moral\n"
        "Segredo de Justiça: Não\nData/Hora: 03/02/2025 10:15\n"
        "Partes\nRequerente: Joana Modelo",
        Cover(STATE_NUMBER, "Procedimento Comum Cível", ("7779 - Indenização por Dano Moral",), False),
    ),
    "esaj with class and subject together": (
        f"Processo nº: {STATE_NUMBER}\nClasse - Assunto: Procedimento Comum Cível - Bancários\n"
        "Requerente: Joana",
        Cover(STATE_NUMBER, "Procedimento Comum Cível", ("Bancários",)),
    ),
    "eproc": (
        f"Tipo documento: CAPA PROCESSO\nNº do processo {FEDERAL_NUMBER}\n"
        "Classe da ação: PROCEDIMENTO COMUM\n"
        "Órgão Julgador:\nJuízo Federal da 1ª VF de Exemplo\nAssuntos\nCódigo Descrição Principal\n"
        "040310 Parcelas de benefício não pagas Não\n040105 Auxílio-Doença Previdenciário Sim\n"
        "Partes e Representantes\nJOANA MODELO (000.000.000-00) - Pessoa Física\nInformações Adicionais\n"
        "Chave Processo: 123456789012 Nível de Sigilo do Processo: Sem Sigilo (Nível 0)",
        Cover(
            FEDERAL_NUMBER,
            "PROCEDIMENTO COMUM",
            ("Auxílio-Doença Previdenciário", "Parcelas de benefício não pagas"),
            False,
        ),
    ),
    "without colons": (
        f"CAPA DO PROCESSO\nAutos nº {STATE_NUMBER}\nClasse Monitória\nAssunto Cheque\n"
        "Segredo de Justiça Não\nÍndice\n1. Petição Inicial ..... 2",
        Cover(STATE_NUMBER, "Monitória", ("Cheque",), False),
    ),
    "without a class": (
        f"Processo nº: {STATE_NUMBER}\nASSUNTO(S): [Guarda, Alimentos]\nSegredo de Justiça: Sim",
        Cover(STATE_NUMBER, "", ("Guarda", "Alimentos"), True),
    ),
    "eproc sealed": (
        f"Tipo documento: CAPA PROCESSO\nProcesso: {FEDERAL_NUMBER}/RS\nAssuntos:\n- Guarda\n- Alimentos\n"
        "Nível de sigilo: Segredo de Justiça (Nível 1)",
        Cover(FEDERAL_NUMBER, "", ("Guarda", "Alimentos"), True),
    ),
    "projudi": (
        f"Processo {PROJUDI_NUMBER}\nComarca: Exemplo\nData de Autuação: 03/02/2025 Situação: Ativo\n"
        "Classe Processual: 7 - Procedimento Comum Cível\n"
        "Assuntos Secundários: 7780 - Indenização por Dano Material\n"
        "Assunto Principal: Tabelionatos, Registros, Cartórios\nNível de Sigilo: Público",
        Cover(
            PROJUDI_NUMBER,
            "7 - Procedimento Comum Cível",
            ("Tabelionatos, Registros, Cartórios", "7780 - Indenização por Dano Material"),
            False,
        ),
    ),
    "projudi as a table": (
        f"PROJUDI - Processo Eletrônico\nProcesso\n{PROJUDI_NUMBER}\nClasse Processual\nAção de Alimentos\n"
        "Assunto Principal\nFixação\nNível de Sigilo\nSegredo",
        Cover(PROJUDI_NUMBER, "Ação de Alimentos", ("Fixação",), True),
    ),
}


def whole_case(system, text=LONG):
    sheets = documents.Sheets().typed(COVERS[system][0])
    for number, document in enumerate((text, *EXHIBITS)):
        if system == "eproc":
            sheets.typed(SEPARATOR)
        sheets.typed(document, **stamps_of(system, number))
    return sheets.save()
