"""Get the text of HTML, as PJe's editor or Word saves it."""

import re

from lxml import etree

_BLOCK_NAMES = "p div li ul ol dl dt dd table tr caption blockquote pre center hr h1 h2 h3 h4 h5 h6"
_BLOCKS = frozenset(f"{_BLOCK_NAMES} section article header footer address figure figcaption main".split())
_UNSEEN = frozenset({"title", "script", "style", "template", "noscript", "svg", "xml"})
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre", re.IGNORECASE)
_SOURCE_BREAKS = str.maketrans("\r\n\f", "   ")


def html_text(markup: str) -> str:
    parser = etree.HTMLParser(target=_Collector(), huge_tree=True)  # type: ignore[arg-type]
    parser.feed(markup.replace("\0", "").encode(errors="ignore").decode())
    return str(parser.close())


class _Collector:
    """An lxml parser target. It builds no tree, so that tags left open by the thousand lose no text."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._open = [(False, False)]
        """For each open element, whether it is hidden and whether it keeps line breaks."""
        self._line_started = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        hidden, keeps_lines = self._open[-1]
        style = attributes.get("style", "")
        hidden = hidden or tag in _UNSEEN or "hidden" in attributes or bool(_HIDDEN.search(style))
        self._open.append((hidden, keeps_lines or tag == "pre" or bool(_KEEPS_LINES.search(style))))
        if tag == "br" or (tag in _BLOCKS and self._line_started):
            self._end_line()
        elif tag in ("td", "th") and self._line_started:
            self._parts.append(" | ")

    def end(self, tag: str) -> None:
        if len(self._open) > 1:
            self._open.pop()
        if tag in _BLOCKS and self._line_started:
            self._end_line()

    def data(self, text: str) -> None:
        hidden, keeps_lines = self._open[-1]
        if not hidden:
            self._parts.append(text if keeps_lines else text.translate(_SOURCE_BREAKS))
            self._line_started |= bool(text.strip(" \t\r\n"))

    def close(self) -> str:
        return "".join(self._parts)

    def _end_line(self) -> None:
        self._parts.append("\n")
        self._line_started = False
