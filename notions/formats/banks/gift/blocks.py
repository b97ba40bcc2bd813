"""Cuts a GIFT file into its questions, also where blank lines are missing or stray."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from notions.formats.banks.gift.signs import masked

TRUE_OR_FALSE = re.compile(r"\s*(T|TRUE|F|FALSE)\s*(?=#|$)", re.IGNORECASE)
_LONGEST_STEM = 100  # lines
_CATEGORY = re.compile(r"\s*\$CATEGORY\s*:(.*)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[}.?!>][ \t]*\n")
_ARGUMENT_OF = re.compile(r"(?:[\^_}]|\\[a-zA-Z]+)$(?<!__)")


class SourceLine(NamedTuple):
    number: int
    text: str
    comments: str  # those just above it


@dataclass
class GiftBlock:
    category: str
    lines: list[SourceLine]
    is_open: bool = False  # its answers have begun, and not ended

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


@dataclass(frozen=True)
class QuestionSource:
    """One question as written, and the same with all but GIFT's signs masked."""

    line: int
    category: str
    comments: str
    text: str
    mask: str
    braces: list[tuple[int, int]]  # where each set of answers opens and closes


def sources(text: str) -> Iterator[QuestionSource]:
    for block in _rejoined(_blocks(text)):
        written = block.text
        mask = masked(written)
        row = start = 0
        for end, braces in _cuts(mask):
            line = block.lines[row]
            own = [(opens - start, closes - start) for opens, closes in braces]
            yield QuestionSource(line.number, block.category, line.comments, written[start:end], mask[start:end], own)
            row, start = row + written.count("\n", start, end), end


def _cuts(mask: str) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Where each question of a block ends, with its braces. It ends with the sentence that holds its answers."""
    braces, first = _answer_braces(mask), 0
    for place, ((_, closes), (opens, _)) in enumerate(pairwise(braces), 1):
        if end := _SENTENCE_END.search(mask, closes, opens):
            yield end.end(), braces[first:place]
            first = place
    yield len(mask), braces[first:]


def _blocks(text: str) -> Iterator[GiftBlock]:
    """Runs of lines between blank lines, categories and titles."""
    lines: list[SourceLine] = []
    comments: list[str] = []
    category, in_code = "", False
    for number, line in enumerate(re.split(r"\r\n?|\n", text + "\n\n"), 1):
        words = line.strip()
        heading = _CATEGORY.match(words)
        if lines and (heading or not words or words.startswith("::")):
            yield GiftBlock(category, lines)
            lines, in_code = [], False
        if heading or not words:
            category, comments = heading[1].strip() if heading else category, []
        elif words.startswith("//") and not in_code:
            comments.append(words)
        else:
            lines.append(SourceLine(number, line, " ".join(comments)))
            comments, in_code = [], ("<pre" in words or in_code) and "</pre" not in words


def _rejoined(blocks: Iterator[GiftBlock]) -> Iterator[GiftBlock]:
    """Rejoins a question that a stray blank line splits: after its title, before its answers, or among them."""
    held = None
    for block in blocks:
        if held and block.category == held.category and _continues(held, block):
            held.lines += [SourceLine(0, "", ""), *block.lines]
        else:
            if held:
                yield held
            held = block
        last = block.lines[-1].text.rstrip()
        if not last.endswith("}") or last.endswith("\\}"):
            mask = masked(block.text)
            held.is_open = "}" not in mask.rpartition("{")[2] and (held.is_open or "{" in mask)
        else:
            held.is_open = False
    if held:
        yield held


def _continues(held: GiftBlock, block: GiftBlock) -> bool:
    opening = block.lines[0].text.lstrip()
    if opening.startswith("::"):
        return False
    if held.is_open:  # up to the closing brace, unless that belongs to the next question
        mask = masked(block.text)
        return opening[0] in "=~#}" or ("}" in mask and "{" not in mask)
    if len(held.lines) > _LONGEST_STEM:
        return False
    if opening[0] == "{":
        return not masked(block.text).partition("}")[2].strip() and not _answer_braces(masked(held.text))
    return len(held.lines) == 1 and bool(re.fullmatch(r"\s*::.*::\s*(?:\[\w+]\s*)?", held.text[:400]))


def _answer_braces(mask: str) -> list[tuple[int, int]]:
    """Braces that hold answers. Others, as in a set or a line of code, are part of the text."""
    groups = list(_groups(mask))
    free = [(a, b) for a, b in groups if not _ARGUMENT_OF.search(mask[max(a - 20, 0) : a])]
    marked = {(a, b) for a, b in groups if mask[a + 1 : b].lstrip()[:1] in ("=", "~", "#")}
    marked |= {(a, b) for a, b in free if TRUE_OR_FALSE.match(mask[a + 1 : b]) and _ends_line(mask, b)}
    marked = marked or {(a, b) for a, b in free if TRUE_OR_FALSE.match(mask[a + 1 : b])}
    last = max((b for _, b in marked), default=0)
    # An essay that runs into the next question is told from code's {} by the question mark or full stop before it.
    essays = {
        (a, b)
        for a, b in free
        if not mask[a + 1 : b].strip()
        and _ends_line(mask, b)
        and (b > last or mask[max(a - 3, 0) : a].rstrip().endswith(("?", ".")))
    }
    if marked or essays:
        return sorted(marked | essays)
    return [(a, b) for a, b in free[-1:] if not mask[b + 1 :].strip(" \t\n.") or "~" in mask[a:b]]


def _ends_line(mask: str, closes: int) -> bool:
    return not mask[closes + 1 : closes + 80].partition("\n")[0].strip(' \t.";')


def _groups(mask: str) -> Iterator[tuple[int, int]]:
    """The outermost pairs of braces. A brace that is never closed is text."""
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for brace in re.finditer("[{}]", mask):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, brace.start()))
    return iter(pairs)
