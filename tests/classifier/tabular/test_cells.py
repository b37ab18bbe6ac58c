from datetime import date

import pytest

from classifier.tabular.cells import parse_code, parse_date


@pytest.mark.parametrize(
    "cell", [" 7779", "07779", "7779.0", "7779,00", "7.779", "7,779", "7.779E+03", "７７７９"]
)
def test_a_code_is_read_however_a_spreadsheet_spelled_it(cell):
    assert parse_code(cell) == "7779"


@pytest.mark.parametrize("cell", ["", "7779.5", "77.79", "1.04E+04", "-7779", "14\n899", "inf"])
def test_what_is_not_exactly_a_whole_number_is_no_code(cell):
    assert parse_code(cell) is None


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-04",
        "2024-03-04T10:15:00-03:00",
        "20240304",
        "20240304101500",
        "04/03/2024 10:15",
        "4.3.24",
        "4 de março de 2024",
        "04-MAR-24",
        "March 4, 2024",
        "45355",
    ],
)
def test_a_date_is_read_in_the_usual_spellings(cell):
    assert parse_date(cell) == date(2024, 3, 4)


@pytest.mark.parametrize("cell", ["2024", "31/02/2024", "0000-00-00 00:00:00", "ontem"])
def test_what_names_no_day_is_no_date(cell):
    assert parse_date(cell) is None
