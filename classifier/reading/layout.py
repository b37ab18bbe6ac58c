"""Turn the positioned lines of a page into text that remembers where paragraphs end.

A line that wraps onto the next gets a trailing space, and a visible gap becomes an empty line.
`paragraphs.join_lines` joins them once stamps and letterheads are out of the way.
"""

from itertools import pairwise
from operator import attrgetter
from statistics import median_high
from typing import NamedTuple

from classifier.reading.characters import clean_lines

_LONG_LINE = 40
_LONG_WORD = 12
_GAP = 1.35
"""In line heights."""


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    """Measured down the page."""


def in_reading_order(lines: list[Line], tolerance: float) -> list[Line]:
    """Move titles and headers that were drawn last to their place, but leave columns as they were drawn."""
    if all(above.baseline <= below.baseline + tolerance for above, below in pairwise(lines)):
        return lines
    ordered = sorted(lines, key=attrgetter("baseline"))
    side_by_side = sum(
        beside.baseline - line.baseline < tolerance and line.text[-1] not in ":?"  # A form is read by rows.
        for line, beside in pairwise(ordered)
    )
    return ordered if side_by_side <= 3 else lines


def flow(lines: list[Line]) -> str:
    if not lines:
        return ""
    texts = clean_lines("\n".join([line.text for line in lines])).split("\n")
    steps = [below.baseline - above.baseline for above, below in pairwise(lines)]
    mid_sentence = [step for step, below in zip(steps, texts[1:], strict=True) if below[:1].islower()]
    gap = _GAP * median_high(mid_sentence if len(mid_sentence) > 2 else [*steps, 0])
    rights = sorted(line.right for line in lines if len(line.text) >= _LONG_LINE)
    margin = rights[len(rights) * 4 // 5] if rights else float("inf")

    flowed = []
    for index, (_, left, right, _) in enumerate(lines):
        if not (text := texts[index]):
            continue
        apart = index == len(steps) or not 0 <= steps[index] <= gap
        following = "" if apart else texts[index + 1]
        letter = (right - left) / len(text)
        # A line wrapped if the next word would not have fitted on it.
        if following and text[-1] == "-" and text[-2:-1].isalnum():
            wraps = True
        elif following[:1].islower():
            wraps = right + letter * 2 * _LONG_WORD > margin
        elif following:
            word = len(following.partition(" ")[0])
            wraps = right + letter * 1.5 * (word + 1) > margin and lines[index + 1].left < left + 2 * letter
        else:
            wraps = right + letter * _LONG_WORD > margin
        flowed.append(f"{text} " if wraps else text)
        if apart:
            flowed.append("")
    return "\n".join(flowed)
