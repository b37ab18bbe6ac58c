from dataclasses import replace
from datetime import date

import pytest

from classifier.tabular.problems import TableError
from classifier.taxonomy.dating import STARTER_AS_OF, date_by_codes
from classifier.taxonomy.formats import read_table
from classifier.taxonomy.merge import merge
from classifier.taxonomy.table import SubjectRow, SubjectTable
from classifier.taxonomy.tree import Branch, Subject, Taxonomy
from tests.classifier.tabular.files import save
from tests.reference import SHARED

OLD, NEW = date(2020, 1, 1), date(2026, 1, 1)
KNOWN = Subject("2", "1", "Dois", True, "Glossário", "CDC", "6", True, frozenset({Branch.LABOUR}))
CURRENT = Taxonomy(
    [Subject("1", None, "Um"), KNOWN, Subject("3", "1", "Três", False), Subject("4", "9", "Quatro")]
)
CHANGES = [
    SubjectRow("6", "5", "Seis"),
    SubjectRow("5", "1", "Cinco"),
    SubjectRow("2", "5", "Outro", active=False, glossary="Outro", sealed=False),
    SubjectRow("3", "1", "Três", active=True, glossary="Novo"),
]


def merged(rows, as_of=NEW):
    return merge(CURRENT, SubjectTable({row.code: row for row in rows}, as_of), current_as_of=STARTER_AS_OF)


def changes(result):
    return result.added, result.renamed, result.moved, result.retired, result.revived


@pytest.mark.parametrize("as_of", [NEW, STARTER_AS_OF, None])
def test_a_table_that_is_not_older_applies_and_lists_its_changes(as_of):
    result = merged(CHANGES, as_of)
    assert changes(result) == (["6", "5"], ["2"], ["2"], ["2"], ["3"])
    assert [subject.code for subject in result.subjects] == ["5", "3", "6", "2"]
    assert result.as_of == (as_of or STARTER_AS_OF)


def test_an_older_table_only_adds_subjects_and_fills_blanks():
    result = merged(CHANGES, OLD)
    assert changes(result) == (["6", "5"], [], [], [], [])
    assert (result.older, result.as_of, result.table_as_of) == (True, STARTER_AS_OF, OLD)
    assert result.taxonomy["2"] == KNOWN
    assert result.taxonomy["3"] == replace(CURRENT["3"], glossary="Novo")


def test_neither_absence_nor_silence_changes_anything():
    assert merged([SubjectRow("2", "1", "Dois"), SubjectRow("3", "1", "Três")]).subjects == []


def test_flags_change_only_the_branches_they_speak_of():
    row = SubjectRow("2", "1", "Dois", used_in={Branch.FEDERAL: False})
    assert merged([row]).taxonomy["2"].not_in == {Branch.LABOUR, Branch.FEDERAL}
    assert merged([replace(row, used_in={Branch.LABOUR: True})]).taxonomy["2"].not_in == set()


def test_a_subject_is_not_moved_under_a_parent_that_nobody_knows():
    assert merged([SubjectRow("2", "77", "Dois")]).taxonomy["2"].parent == "1"


@pytest.mark.parametrize(
    ("row", "as_of"), [(SubjectRow("1", "2", "Um"), NEW), (SubjectRow("9", "4", "Nove"), OLD)]
)
def test_a_merge_that_would_close_a_cycle_is_refused(row, as_of):
    with pytest.raises(TableError, match="cycle"):
        merged([row], as_of)


def test_a_few_codes_added_or_deleted_by_hand_do_not_change_the_date():
    assert date_by_codes(map(str, [*range(12_900), 15_999, *range(50_000, 50_100)])).year == 2020
    assert date_by_codes(map(str, range(15_690))) == STARTER_AS_OF


def test_undated_tables_from_after_the_last_known_version_are_ordered_by_their_codes():
    def table(highest):
        codes = list(map(str, range(15_700, highest)))
        return SubjectTable({code: SubjectRow(code, None, "a") for code in codes}, date_by_codes(codes), True)

    current = merge(Taxonomy([]), table(15_800), current_as_of=None).taxonomy
    older = [merge(current, table(highest), current_as_of=NEW).older for highest in (15_724, 15_770, 15_900)]
    assert older == [True, True, False]


def test_a_short_list_of_corrections_applies(tmp_path):
    table = read_table(save(tmp_path, "code,parent_code,name,active\n2,1,Dois,0\n"))
    assert merge(CURRENT, table, current_as_of=NEW).retired == ["2"]


@pytest.mark.shared_data
class TestTheOfficialTables:
    @pytest.fixture(scope="class")
    @classmethod
    def tables(cls):
        if not SHARED.is_dir():
            pytest.skip("the reference data is not here")
        return [read_table(SHARED / "tpu" / name) for name in ("assuntos.csv", "exports/sgt_assuntos.csv")]

    def imported(self, tables, start=(), as_of=None):
        taxonomy = Taxonomy(start)
        for table in tables:
            result = merge(taxonomy, table, current_as_of=as_of)
            taxonomy, as_of = result.taxonomy, result.as_of
        return result

    def test_an_upgrade_shows_what_changed(self, tables):
        assert list(map(len, changes(self.imported(tables[::-1])))) == [1916, 183, 9, 326, 0]

    def test_the_order_of_imports_makes_no_difference(self, tables):
        whole = self.imported(tables[:1]).taxonomy
        starter = [Subject(s.code, s.parent, s.name) for s in list(whole.values())[::6] if s.active]
        for order in (tables, tables[::-1]):
            assert dict(self.imported(order).taxonomy) == dict(whole)
            assert dict(self.imported(order, starter, STARTER_AS_OF).taxonomy) == dict(whole)

    def test_an_edited_copy_of_the_current_table_applies(self, tables, tmp_path):
        text = (SHARED / "tpu/assuntos.csv").read_text(encoding="utf-8")
        edited = text.replace("\n7779,6220,Indenização por Dano Moral,1,", "\n7779,6220,Dano Moral,0,")
        result = self.imported([tables[0], read_table(save(tmp_path, edited))])
        assert changes(result) == ([], ["7779"], [], ["7779"], [])
