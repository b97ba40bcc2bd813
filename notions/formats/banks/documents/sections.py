"""A document as a run of sections, each a heading and the Markdown under it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from notions.formats.banks import remarks
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.from_html import to_feedback, to_plain
from notions.formats.banks.from_text import from_markdown
from notions.formats.banks.pictures import Images
from notions.formats.child_process import read_in_child

BOLD_LINE = 7  # the level of a paragraph that is all in bold, which may be meant as a heading
_LONGEST_READ = 90  # seconds
_HEADING = re.compile(
    r"<h([1-6])>(.*?)</h\1>|<p><(?:b|strong)>([^<>]{1,80})</(?:b|strong)></p>(?!\s*(?:</t[dh]>|</li>))", re.DOTALL
)
_FRONT_MATTER = re.compile(r"\A---\n(?:\w[\w-]*:.*\n(?:[ -].*\n)*)+---\n")


@dataclass(frozen=True)
class Section:
    level: int  # 0 for what comes before the first heading
    title: str  # plain
    body: str


def markdown_sections(text: str, bank: QuestionBank) -> Iterator[Section]:
    text = _FRONT_MATTER.sub("", "\n".join(text.splitlines()) + "\n")
    tokens, lines, images = MarkdownIt().disable("inline").parse(text), text.split("\n"), Images(bank.media)
    heads = [(0, "", 0, 0)] + [
        (int(opening.tag[1]), re.sub(r"[*`]", "", words.content), opening.map[0], opening.map[1])
        for opening, words in pairwise(tokens)
        if opening.type == "heading_open" and opening.map and not opening.level
    ]
    for (level, title, _, start), end in zip(heads, [*(head[2] for head in heads[1:]), len(lines)], strict=True):
        yield Section(level, title, images.brought_in(from_markdown("\n".join(lines[start:end]))))


def converted_sections(program: str, path: Path, data: bytes, bank: QuestionBank) -> Iterator[Section]:
    """`program` is the module that turns this kind of document into HTML."""
    stopped = "is damaged, or takes too long to read. Save it again, or split it."
    html, lost = read_in_child(f"{__package__}.{program}", path, data, _LONGEST_READ, stopped)
    bank.notes += lost
    images, level, title, start = Images(bank.media), 0, "", 0
    for heading in (*_HEADING.finditer(html), None):
        notes: list[str] = []
        yield Section(level, title, to_feedback(html[start : heading.start() if heading else None], images, notes))
        said = (note.replace("Some feedback is", "Something is") for note in (*notes, *remarks.taken().notes))
        bank.notes += (f"Under “{title or path.name}”: {note}" for note in said)
        if heading:
            level, title, start = int(heading[1] or BOLD_LINE), to_plain(heading[2] or heading[3] or ""), heading.end()
