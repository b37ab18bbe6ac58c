"""A small subject table with namesakes, retired subjects and names full of separators."""

from classifier.taxonomy.tree import Subject, Taxonomy

TAXONOMY = Taxonomy(
    [
        Subject("1156", None, "DIREITO DO CONSUMIDOR"),
        Subject("6220", "1156", "Responsabilidade do Fornecedor"),
        Subject("7779", "6220", "Indenização por Dano Moral"),
        Subject("6226", "7779", "Inclusão Indevida em Cadastro de Inadimplentes"),
        Subject("899", None, "DIREITO CIVIL"),
        Subject("10433", "899", "Indenização por Dano Moral"),
        Subject("10671", "899", "Obrigação de Fazer / Não Fazer"),
        Subject("10600", "899", "Impedimento"),
        Subject("3569", "899", "Impedimento, perturbação ou fraude de concorrência"),
        Subject("10122", "899", "Desapropriação por Utilidade Pública / DL 3.365/1941"),
        Subject("864", None, "DIREITO DO TRABALHO"),
        Subject("2086", "864", "Horas Extras", active=False),
        Subject("13769", "864", "Horas Extras"),
        Subject("1661", "864", "Horas In Itinere", active=False),
    ]
)
