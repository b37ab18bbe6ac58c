"""Get the lines of a PDF page from pdfium, setting rotated text apart.

Calls into pdfium cost more than the extraction itself if made for each character, so an ordinary line
costs two: where it starts and where it ends.
"""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from classifier.reading.characters import clean
from classifier.reading.layout import Line, flow, in_reading_order

_HYPHEN = "\ufffe"
_LINE = re.compile(r"[^\s\ufffe][^\r\n\ufffe]*\ufffe?")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_SAME_BASELINE = 5.0
"""Points: enough for a superscript."""
_MARGIN = 0.14
_SLANTED = -1


class TextLayer(NamedTuple):
    text: str
    margin: str
    """Rotated stamps and watermarks."""
    unmapped: int
    """How many of its characters the fonts give no meaning to."""


def read_text_layer(sheet: pdfium.PdfPage) -> TextLayer:
    with closing(sheet.get_textpage()) as characters:
        extraction = _Extraction(characters)
        by_turn = extraction.lines()
    upright = sheet.get_rotation() // 90
    body = in_reading_order(by_turn.pop(upright, []), _SAME_BASELINE)
    texts, margin = [flow(body)], []
    for turn, lines in by_turn.items():
        if turn != _SLANTED and _is_content(lines, turn, sheet, len(texts[0])):
            texts.append(flow(lines))
        else:
            margin += [line.text if len(line.text) < 3 else f"{line.text}\n" for line in lines]
    # Cleaning drops unmapped characters, so only a page that lost many needs them counted.
    suspect = len(texts[0]) < 0.9 * len(extraction.text) or "\ufffd" in extraction.text
    unmapped = len(_UNMAPPED.findall(extraction.text)) if suspect else 0
    return TextLayer("\n".join(texts), clean("".join(margin)), unmapped)


def _is_content(lines: list[Line], turn: int, sheet: pdfium.PdfPage, upright_characters: int) -> bool:
    """Whether rotated text is a page laid sideways, and not a stamp in its margin."""
    left, bottom, right, top = sheet.get_bbox()
    first, last = sorted(_turned(x, y, turn)[1] for x, y in ((left, bottom), (right, top)))
    band = _MARGIN * (last - first)
    inside = any(first + band < line.baseline < last - band for line in lines)
    return inside and sum(len(line.text) for line in lines) > min(upright_characters, 600)


def _turned(x: float, y: float, turn: int) -> tuple[float, float]:
    """Return a point as seen by a reader of text that is turned so many quarters anticlockwise."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turn]


class _Extraction:
    def __init__(self, characters: pdfium.PdfTextPage) -> None:
        self._handle = characters.raw
        count = max(characters.count_chars(), 0)
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        units = max(raw.FPDFText_GetText(self._handle, 0, count, buffer) - 1, 0) if count else 0
        self.text = bytes(buffer)[: 2 * units].decode("utf-16-le", "surrogatepass")
        if (
            len(self.text) != units
        ):  # pdfium counts these twice; the filler goes with the invisible characters.
            self.text = _ASTRAL.sub("\\g<0>\u200b", self.text)
        self._aligned = units == count
        self._x, self._y, self._matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()

    def lines(self) -> dict[int, list[Line]]:
        """Return the lines by how many quarters they are turned."""
        by_turn: dict[int, list[Line]] = defaultdict(list)
        upright, x, y, handle = by_turn[0], self._x, self._y, self._handle
        locate, into_x, into_y = raw.FPDFText_GetCharOrigin, ctypes.byref(x), ctypes.byref(y)
        for match in _LINE.finditer(self.text):
            text, start = match[0].rstrip(), match.start()
            end = start + len(text) - 1
            locate(handle, start if self._aligned else self._index(start), into_x, into_y)
            left, first_y = x.value, y.value
            locate(handle, end if self._aligned else self._index(end), into_x, into_y)
            right, last_y = x.value, y.value
            # Too many characters for its width means that a stamp was spliced into the line.
            if -_SAME_BASELINE < first_y - last_y < _SAME_BASELINE and right - left > 2.4 * (end - start):
                upright.append(Line(text.replace(_HYPHEN, "-"), left, right, -last_y))
            else:
                for turn, first, last in self._runs(start, end):
                    by_turn[turn].append(self._line(first, last, turn))
        return {turn: lines for turn, lines in by_turn.items() if lines}

    def _runs(self, start: int, end: int) -> Iterator[tuple[int, int, int]]:
        """Split a line where its direction changes. Yield each part's turn, first and last position."""
        samples = [each for each in (*range(start, end, 16), end) if not self.text[each].isspace()]
        turns = set(map(self._turn, samples))
        if len(turns) == 1:
            yield turns.pop(), start, end
            return
        visible = (each for each in range(start, end + 1) if not self.text[each].isspace())
        for turn, run in groupby(visible, self._turn):
            positions = list(run)
            yield turn, positions[0], positions[-1]

    def _line(self, first: int, last: int, turn: int) -> Line:
        (left, baseline), (right, _) = (_turned(*self._origin(each), turn) for each in (first, last))
        return Line(self.text[first : last + 1].replace(_HYPHEN, "-"), left, right, baseline)

    def _index(self, position: int) -> int:
        return position if self._aligned else raw.FPDFText_GetCharIndexFromTextIndex(self._handle, position)

    def _origin(self, position: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, self._index(position), self._x, self._y)
        return self._x.value, self._y.value

    def _turn(self, position: int) -> int:
        # Not FPDFText_GetCharAngle, which takes the slant of imitation italics for a rotation.
        raw.FPDFText_GetMatrix(self._handle, self._index(position), self._matrix)
        quarters = math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)
        return round(quarters) % 4 if abs(quarters - round(quarters)) < 0.12 else _SLANTED
