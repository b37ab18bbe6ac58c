"""Charts of lines and bars, laid out here and drawn as SVG by `parts/chart.html` with `charts.css`.

Positions are percentages of the plot, so a chart fills any width and its text keeps its size.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

from django.utils.formats import number_format

_MOST_TICKS = 6
_MOST_DOTS = 40


def number(value: float) -> str:
    text = f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number_format(text, force_grouping=True)


def share(value: float, decimals: int = 0) -> str:
    return number_format(f"{100 * value:.{decimals}f}") + "%"


@dataclass(frozen=True)
class Series:
    """Points are `(x, y)`: x is a number or a date, and a y of None leaves a gap."""

    name: str
    points: Sequence[tuple[Any, float | None]]
    bars: bool = False
    band: Sequence[tuple[Any, float, float]] = ()
    """`(x, low, high)`, shaded in the series' colour."""


@dataclass(frozen=True)
class Axis:
    """An end that is not given follows the data, but the y axis starts from zero."""

    title: str = ""
    show: Callable[[float], str] = number
    low: float | None = None
    high: float | None = None
    whole: bool = False
    """Counts have no ticks between whole numbers."""
    log: bool = False


_PLAIN = Axis()


def shares(title: str = "") -> Axis:
    """An axis from 0% to 100%."""
    return Axis(title, share, 0, 1)


class Tick(NamedTuple):
    at: str
    text: str


class Mark(NamedTuple):
    """A dot, or the top left corner of a bar."""

    x: str
    y: str
    tip: str
    width: str = ""
    height: str = ""


@dataclass
class Drawn:
    name: str
    is_bars: bool
    band: str
    line: str = ""
    marks: list[Mark] = field(default_factory=list)


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    series: list[Drawn]
    diagonal: str
    events: list[Tick]
    events_name: str
    rows: list[list[str]]
    """The same figures as a table, for those who cannot see the drawing."""


class _Scale(NamedTuple):
    low: float
    high: float
    ticks: list[Any]
    show: Callable[[Any], str]
    measure: Callable[[Any], float] = float

    def at(self, value: Any) -> float:
        return min(max(100 * (self.measure(value) - self.low) / (self.high - self.low), 0), 100)


def _numbers(axis: Axis, values: Sequence[float]) -> _Scale:
    low = min(values) if axis.low is None else axis.low
    high = max(values) if axis.high is None else axis.high
    if axis.log:
        ticks = sorted(set(values))
        low, high = math.log(low), math.log(high)
        return _Scale(low, max(high, low + 1e-9), ticks[:: 1 + len(ticks) // 8], axis.show, math.log)
    high = high if high > low else low + 1
    least = max((high - low) / (_MOST_TICKS - 1), axis.whole)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= least * (1 - 1e-9))
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    low = first * step if axis.low is None else low
    high = max(last, first + 1) * step if axis.high is None else high
    ticks = [index * step for index in range(first, last + 2)]
    return _Scale(low, high, [tick for tick in ticks if low - 1e-9 <= tick <= high + 1e-9], axis.show)


def _dates(days: Sequence[date]) -> _Scale:
    first, span = min(days), max(days).toordinal() - min(days).toordinal()
    step = max(math.ceil(span / (_MOST_TICKS - 1)), 1)
    ticks = [first + timedelta(offset) for offset in range(0, span + 1, step)]
    show = ("{:%d/%m/%y}" if span > 180 else "{:%d/%m}").format
    return _Scale(first.toordinal() - 0.5, first.toordinal() + span + 0.5, ticks, show, date.toordinal)


def _percent(position: float) -> str:
    return f"{position:.2f}%"


def _points(across: _Scale, up: _Scale, points: Sequence[tuple[Any, float]]) -> str:
    return " ".join(f"{across.at(x):.2f},{100 - up.at(y):.2f}" for x, y in points)


def _line(series: Series, drawn: Drawn, across: _Scale, up: _Scale, tips: Mapping[Any, str]) -> None:
    heights = [None, *(y for _x, y in series.points), None]
    for (x, y), before, after in zip(series.points, heights, heights[2:], strict=False):
        if y is None:
            continue
        drawn.line += ("M" if before is None else "L") + _points(across, up, [(x, y)])
        if len(series.points) <= _MOST_DOTS or (before is None and after is None):
            drawn.marks.append(Mark(_percent(across.at(x)), _percent(100 - up.at(y)), tips[x]))


def chart(
    title: str,
    series: Sequence[Series],
    x: Axis = _PLAIN,
    y: Axis = _PLAIN,
    *,
    diagonal: str = "",
    events: Sequence[tuple[Any, str]] = (),
    events_name: str = "",
) -> Chart | None:
    """None if there is nothing to draw. `diagonal` names the line y = x; each event is an upright line."""
    series = [one for one in series if any(height is not None for _x, height in one.points)]
    if not series:
        return None
    places = sorted({place for one in series for place, _y in one.points})
    heights = [height for one in series for _x, height in one.points if height is not None]
    across = _dates(places) if isinstance(places[0], date) else _numbers(x, places)
    up = _numbers(y, [0, *heights, *(high for one in series for _x, _low, high in one.band)])

    bars = [one for one in series if one.bars]
    measured = [across.measure(place) for place in places]
    gap = min((b - a for a, b in pairwise(measured)), default=across.high - across.low)
    if bars:
        across = across._replace(
            low=min(across.low, measured[0] - gap / 2), high=max(across.high, measured[-1] + gap / 2)
        )
    width = min(80 * gap / (across.high - across.low) / max(len(bars), 1), 12)

    def told(height: float | None) -> str:
        return "" if height is None else up.show(height)

    drawings, side = [], -len(bars) / 2
    for one in series:
        edge = [(at, high) for at, _low, high in one.band] + [(at, low) for at, low, _high in one.band][::-1]
        drawn = Drawn(one.name, one.bars, _points(across, up, edge))
        tips = {at: f"{one.name}, {across.show(at)}: {told(height)}" for at, height in one.points}
        if one.bars:
            for at, height in one.points:
                left, tall = across.at(at) + side * width, up.at(height or 0)
                box = map(_percent, (width, tall))
                drawn.marks.append(Mark(_percent(left), _percent(100 - tall), tips[at], *box))
            side += 1
        else:
            _line(one, drawn, across, up, tips)
        drawings.append(drawn)

    happened = {at: ", ".join(text for x, text in events if x == at) for at, _text in events if at in places}
    columns = [{at: told(height) for at, height in one.points} for one in series]
    columns += [happened] if happened else []
    return Chart(
        title,
        x.title,
        y.title,
        [Tick(_percent(across.at(tick)), across.show(tick)) for tick in across.ticks],
        [Tick(_percent(100 - up.at(tick)), up.show(tick)) for tick in up.ticks],
        drawings,
        diagonal,
        [Tick(_percent(across.at(at)), text) for at, text in happened.items()],
        events_name,
        [[across.show(place), *(column.get(place, "") for column in columns)] for place in places],
    )
