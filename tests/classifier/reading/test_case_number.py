import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier import case_number
from classifier.taxonomy.tree import Branch

NUMBER = "0001234-37.2025.8.26.0100"


def valid(sequence, origin):
    check = 98 - int(f"{sequence}{origin.replace('.', '')}00") % 97
    return f"{sequence:07}-{check:02}.{origin}"


@pytest.mark.parametrize(
    "spelling",
    [
        NUMBER,
        "00012343720258260100",
        "12343720258260100",
        "1234-37.2025.8.26.0100",
        " 0001234–37.2025.826.0100\n",
        "0001234 37 2025 8 26 0100",
        "0001234\xa0-\u200b37.2025.8.26.0100",
        f"Processo nº {NUMBER}/SP",
        f"'{NUMBER}",
    ],
)
def test_any_usual_spelling_gives_the_canonical_form(spelling):
    assert case_number.parse(spelling) == NUMBER


@pytest.mark.parametrize(
    "text", ["", "abc", "1234", "0001234-38.2025.8.26.0100", f"{NUMBER}1", "1,23437E+16", "0" * 20]
)
def test_anything_else_is_refused(text):
    with pytest.raises(ValueError, match="case number"):
        case_number.parse(text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        (f"{NUMBER}-1738577700000-inicial.pdf", NUMBER),
        ("2025_00012343720258260100_inicial.pdf", NUMBER),
        ("0001234_37_2025_8_26_0100.pdf", NUMBER),
        (f"0001234-38.2025.8.26.0100 e {NUMBER}", NUMBER),
        ("900012343720258260100.pdf", None),
        ("petição 03-02-2025.pdf", None),
    ],
)
def test_only_a_valid_number_is_found(text, found):
    assert case_number.find(text) == found


@pytest.mark.parametrize(
    ("digit", "branch"), [(4, Branch.FEDERAL), (5, Branch.LABOUR), (8, Branch.STATE), (6, None)]
)
def test_the_number_names_the_branch(digit, branch):
    assert case_number.branch_of(valid(1234, f"2025.{digit}.02.0001")) is branch


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(0, 9_999_999), st.integers(0, 6), st.integers(1, 9))
def test_one_wrong_digit_is_always_caught(sequence, place, shift):
    number = valid(sequence, "2025.8.26.0100")
    assert case_number.parse(number) == number
    assert (
        case_number.find(f"{number[:place]}{(int(number[place]) + shift) % 10}{number[place + 1 :]}") is None
    )
