"""Model-written petitions about made-up people, and the shapes that files leave them in."""

import textwrap

CONSUMER = """\
EXCELENTÍSSIMO SENHOR DOUTOR JUIZ DE DIREITO DA 2ª VARA CÍVEL DA COMARCA DE SANTOS - SP

JOANA PRADO WOJCIK, brasileira, solteira, professora, inscrita no CPF sob o nº 111.222.333-44, residente na \
Rua das Acácias, nº 45, apto 12, CEP 11000-100, vem, por sua advogada, propor a presente

AÇÃO DECLARATÓRIA DE INEXISTÊNCIA DE DÉBITO C/C INDENIZAÇÃO POR DANOS MORAIS

em face de BANCO HORIZONTE S.A., pessoa jurídica de direito privado, CNPJ 11.222.333/0001-44, pelos fatos e \
fundamentos a seguir expostos.

I - DA JUSTIÇA GRATUITA

A autora não pode arcar com as despesas sem prejuízo do próprio sustento.

II - DOS FATOS

Ao tentar comprar uma geladeira, Joana descobriu que seu nome estava no Serasa por uma dívida que nunca fez.

III - DO DIREITO

A inscrição ofende o art. 43 do CDC e os arts. 186 e 927 do Código Civil. Assim decidem os tribunais:

APELAÇÃO CÍVEL. TELEFONIA MÓVEL. FRAUDE NA CONTRATAÇÃO. A operadora responde pela linha habilitada por \
estelionatário. Recurso desprovido. (TJSP, Apelação 1000001-11.2020.8.26.0100, \
Rel. Des. Caio Nunes, j. 01/02/2021)

O abalo de crédito dispensa demonstração.

IV - DOS PEDIDOS

Ante o exposto, requer:

a) a citação do réu para contestar;

b) a declaração de inexigibilidade da dívida e a baixa do apontamento;

c) a condenação do réu em custas e honorários.

Dá-se à causa o valor de R$ 15.300,50.

Nestes termos, pede deferimento.

Santos, 3 de março de 2024.
"""

LABOUR = """\
AO JUÍZO DA __ VARA DO TRABALHO DE
CAMPINAS/SP

KLEVERSON TAVARES, brasileiro, motorista, vem ajuizar

RECLAMAÇÃO TRABALHISTA

contra TRANSPORTES VELOZ LTDA, CNPJ 11.222.333/0001-44, pelos motivos que passa a expor.

1. DO CONTRATO DE TRABALHO

Foi admitido em 2019 e dispensado em 2023.

2. DAS HORAS EXTRAS

Dirigia doze horas por dia.

3. ADICIONAL DE PERICULOSIDADE

Abastecia o próprio caminhão.

4. DOS HONORÁRIOS DE SUCUMBÊNCIA

São devidos na forma do art. 791-A da CLT.

5. DOS PEDIDOS

Requer o pagamento das parcelas acima.
"""


def wrapped(text, width=70):
    """As a PDF gives it: lines broken at the margin, and no blank lines."""
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False) for line in text.splitlines() if line)


def markdown(text):
    return "\n".join(f"## **{line}**" if line.isupper() else line for line in text.splitlines())


SHAPES = {
    "clean": str,
    "wrapped": wrapped,
    "narrow": lambda text: wrapped(text, 44),
    "one line": lambda text: " ".join(text.split()),
    "windows": lambda text: text.replace("\n", "\r\n"),
    "markdown": markdown,
    "letterhead": lambda text: "PRADO & LIMA ADVOGADOS\nAv. Central, 10 - Tel. (13) 3222-1000\n\n" + text,
    "invisible": lambda text: text.replace("ÇÃO", "C\u0327A\u0303\u200bO").replace("art", "a\u00adrt"),
}
