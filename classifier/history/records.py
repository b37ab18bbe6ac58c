"""What reading a history yields for each row."""

from dataclasses import dataclass, field
from datetime import date

from classifier.tabular.problems import Problem
from classifier.taxonomy.tree import Branch


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    id: str
    """The row's own id, or blank if it has none."""
    text: str
    file: str = ""
    """The name of the petition's file. A record has a text, a file or both."""
    subjects: tuple[str, ...] = ()
    """No code for a case still to be decided; several if the subject is one of them, unknown which."""
    unknown_namesakes: tuple[str, ...] = ()
    """Namesakes that the table lacks. They are left out of `subjects`, and do not reject the row."""
    complements: tuple[str, ...] = ()
    ambiguous_complements: tuple[str, ...] = ()
    """Complements, as written, whose name fits several subjects. They are not among `complements`."""
    case_number: str = ""
    """In its canonical form, or blank."""
    invalid_case_number: str = ""
    """What the row has instead of a valid number, such as one from before the national numbering."""
    unit: str = ""
    branch: Branch | None = None
    """As the row says, or else as its case number does."""
    sealed: bool | None = None
    decided_on: date | None = None
    cells: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    """The row as it came, in case it is rejected later."""


@dataclass(frozen=True, slots=True)
class Rejected:
    line: int
    problem: Problem
    details: dict[str, str | int]
    """Those of `line`, `sheet`, `column` and `value` that are known."""
    cells: dict[str, str]
    """The row as it came, to be offered back for correction."""
    id: str = ""
