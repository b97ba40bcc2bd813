"""Cuts a GIFT file into its questions, also where blank lines are missing or stray."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from notions.formats.banks.gift_signs import masked

TRUE_OR_FALSE = re.compile(r"\s*(T|TRUE|F|FALSE)\s*(?=#|$)", re.IGNORECASE)
_CATEGORY = re.compile(r"\s*\$CATEGORY\s*:(.*)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[}.?!>][ \t]*\n")
_ARGUMENT_OF = re.compile(r"(?:[\^_}]|\\[a-zA-Z]+)$(?<!__)")


@dataclass
class Block:
    line: int
    category: str
    comments: str = ""
    lines: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Source:
    """One question as written, and the same with all but GIFT's signs masked."""

    line: int
    category: str
    comments: str
    text: str
    mask: str
    braces: list[tuple[int, int]]  # where each set of answers opens and closes


def sources(text: str) -> Iterator[Source]:
    for block in _rejoined(_blocks(text)):
        written = "\n".join(block.lines)
        mask = masked(written)
        braces = _answer_braces(mask)
        line, comments, start, first = block.line, block.comments, 0, 0
        for place, ((_, closes), (opens, _)) in enumerate(zip(braces, braces[1:], strict=False), 1):
            if end := _SENTENCE_END.search(mask, closes, opens):
                own = [(left - start, right - start) for left, right in braces[first:place]]
                yield Source(line, block.category, comments, written[start : end.end()], mask[start : end.end()], own)
                line, comments = line + written.count("\n", start, end.end()), ""
                start, first = end.end(), place
        own = [(left - start, right - start) for left, right in braces[first:]]
        yield Source(line, block.category, comments, written[start:], mask[start:], own)


def _blocks(text: str) -> Iterator[Block]:
    """Runs of lines between blank lines, categories and titles."""
    block, in_code = Block(0, ""), False
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        words = line.strip()
        category = _CATEGORY.match(line) if words[:1] == "$" else None
        if category or not words or words.startswith("::"):
            in_code = False
            if block.lines:
                yield block
                # A comment just above a title belongs to that title's question.
                block = Block(0, block.category, block.comments.partition("\0")[2] if words else "")
        if category:
            block = Block(0, category[1].strip())
        elif words.startswith("//") and not in_code:
            block.comments += ("\0" if block.lines and "\0" not in block.comments else "") + words
        elif words:
            block.line = block.line or number
            block.lines.append(line)
            in_code = ("<pre" in words or in_code) and "</pre" not in words
    if block.lines:
        yield block


def _rejoined(blocks: Iterator[Block]) -> Iterator[Block]:
    """Mends a blank line after a title, before the answers, or among them."""
    held, last = None, ""
    for block in blocks:
        if held and block.category == held.category and _continues(held, last, block):
            held.lines += ["", *block.lines]
        else:
            if held:
                yield held
            held = block
        last = "\n".join(block.lines)
    if held:
        yield held


def _continues(held: Block, last: str, block: Block) -> bool:
    opening = block.lines[0].lstrip()
    if opening.startswith("::"):
        return False
    if opening[0] in "=~#}":
        return "}" not in masked(last).rpartition("{")[2] and (len(held.lines) > last.count("\n") + 1 or "{" in last)
    if opening[0] == "{":
        return block.lines[-1].rstrip().endswith("}") and not _answer_braces(masked(last))
    return bool(re.fullmatch(r"\s*::[^\n]*::\s*(?:\[\w+]\s*)?", last[:400]))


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
