import pytest

from classifier.history.subjects import SubjectResolver
from classifier.taxonomy.formats import read_table
from classifier.taxonomy.merge import merge
from classifier.taxonomy.tree import Taxonomy
from tests.classifier.history.table import TAXONOMY
from tests.reference import SHARED

RESOLVER = SubjectResolver(TAXONOMY)


def listed(value):
    return [found for _, found in RESOLVER.resolve_list(value)]


@pytest.mark.parametrize(
    "value",
    [
        "7779",
        "7779.0",
        "7.779",
        "7779 - Indenização por Dano Moral",
        "7779-Indenização…",
        "Indenização por Dano Moral (7779)",
        "Nome antigo, hoje em desuso [7779]",
        "DIREITO DO CONSUMIDOR > Responsabilidade do Fornecedor > Indenização por Dano Moral",
        "direito do consumidor/responsabilidade do fornecedor/indenizacao por dano moral",
        "Responsabilidade do Fornecedor - Indenização por Dano Moral",
        "Direito do Consumidor » Indenização por Dano Moral",
        "DIREITO DO CONSUMIDOR; Responsabilidade do Fornecedor; Indenização por Dano Moral",
        "DIREITO DO CONSUMIDOR (1156) | Responsabilidade do Fornecedor (6220) | Dano Moral (7779)",
        "1156 - DIREITO DO CONSUMIDOR/7779 - Indenização por Dano Moral",
        "1156/6220/7779",
    ],
)
def test_a_subject_is_found_by_code_name_or_path(value):
    assert RESOLVER.resolve(value) == ("7779",)
    assert listed(value) == [("7779",)]


def test_a_name_that_fits_several_subjects_gives_them_all():
    assert RESOLVER.resolve("INDENIZACAO  POR DANO MORAL.") == ("7779", "10433")


def test_a_retired_subject_is_given_only_if_no_active_one_fits():
    assert list(map(RESOLVER.resolve, ["Horas extras", "2086", "horas in itinere"])) == [
        ("13769",),
        ("2086",),
        ("1661",),
    ]


@pytest.mark.parametrize(
    "value",
    ["", "99999", "Dano", "DIREITO CIVIL > Horas Extras", "7779 - Horas Extras", "7779 10433", "?" * 9000],
)
def test_nothing_is_found_for_an_unknown_or_contradictory_value(value):
    assert RESOLVER.resolve(value) == ()


@pytest.mark.parametrize(
    "value",
    [
        "3569, 10671",
        "3569 10671",
        "3569|10671",
        "['3569', '10671']",
        "Impedimento, perturbação ou fraude de concorrência, Obrigação de Fazer/Não Fazer",
        "Impedimento, perturbação ou fraude de concorrência (3569); Obrigação de Fazer / Não Fazer (10671)",
        "3569 - Nome antigo; Obrigação de Fazer / Não Fazer",
    ],
)
def test_a_list_is_split_around_names_that_hold_its_separator(value):
    assert listed(value) == [("3569",), ("10671",)]


def test_a_subject_listed_before_one_below_it_is_not_a_path():
    value = "Indenização por Dano Moral, Inclusão Indevida em Cadastro de Inadimplentes"
    assert listed(value) == [("7779", "10433"), ("6226",)]


def test_numbers_in_a_name_are_not_codes():
    assert listed("DIREITO CIVIL (899)|Desapropriação por Utilidade Pública / DL 3.365/1941 (10122)") == [
        ("10122",)
    ]


@pytest.mark.shared_data
def test_every_national_subject_is_found_by_its_path_and_by_its_name():
    taxonomy = merge(Taxonomy([]), read_table(SHARED / "tpu/assuntos.csv"), current_as_of=None).taxonomy
    resolver = SubjectResolver(taxonomy)
    for code, subject in taxonomy.items():
        if subject.active:
            path = " / ".join(taxonomy[step].name for step in taxonomy.path(code))
            assert [found for _, found in resolver.resolve_list(path)] == [(code,)]
            assert code in resolver.resolve(subject.name.upper())
