"""Looking into a question bank, with no database."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from notions.plain import converter
from server.infra.wording import counted
from server.run.cli.command import PATH, Outcome, reporting
from server.run.cli.doubts import naming_doubts

if TYPE_CHECKING:
    from notions.course.question import Question
    from notions.formats.banks.bank import Found


@reporting("inspect", database=False)
@click.argument("bank", type=PATH)
@click.option("--language", default="en", show_default=True, help="The bank's, which decides what 1,500 means.")
@naming_doubts
def inspect(bank: Path, language: str) -> Outcome:
    """Show what an import would make of a question bank, a book, a deck, a list of terms or notes."""
    from notions.formats.banks.reading import read_bank

    read = read_bank(bank, language)
    lines = [line for found in read.found for line in _lines(found)]
    lines += [f"Chapter: {each.title}, with {counted(len(each.lessons), 'lesson')}" for each in read.chapters]
    lines += [f"Note: {note}" for note in read.notes]
    lines += [f"Skipped {skipped.where}: {skipped.reason}" for skipped in read.skipped]
    kinds = Counter(found.question.kind for found in read.found).most_common()
    by_kind = f" ({', '.join(f'{number:,} {kind}' for kind, number in kinds)})" if kinds else ""
    images = counted(len(read.media), "image")
    lines.append(f"{counted(len(read.found), 'question')}{by_kind}, {images}, {len(read.skipped):,} skipped.")
    value = {"questions": list(map(_record, read.found)), "skipped": read.skipped, "images": sorted(read.media)}
    whole = {name: getattr(read, name) for name in ("chapters", "notes", "licence", "credits")}
    return value | whole, "\n".join(lines)


def _record(found: "Found") -> dict[str, object]:
    question = found.question
    return {
        "kind": question.kind,
        "text": question.text,
        **_key(question),
        "gaps": [{"kind": gap.kind} | _key(gap) for gap in question.gaps],
        "order": question.order,
        "passage": question.passage,
        "explanation": question.explanation,
        "hints": list(question.hints),
        "steps": [{"text": step.text} | (_key(step.asks) if step.asks else {}) for step in question.steps],
        "after": question.after,
        "notions": question.notions,
        "id": question.id,
        "chapter": question.chapter,
        "where": found.where,
        "notes": found.notes,
    }


def _key(question: "Question") -> dict[str, object]:
    choices = [
        {"text": c.text, "correct": c.correct, "feedback": c.feedback} | ({"match": c.match} if c.match else {})
        for c in question.choices
    ]
    return {"choices": choices, "tolerance": question.tolerance, **vars(question.marking)}


def _key_lines(question: "Question") -> list[str]:
    if question.gaps:
        return [f"gap {number}: {line}" for number, gap in enumerate(question.gaps, 1) for line in _key_lines(gap)]
    if question.kind == "ordering":
        return [f"{place}. {item.text}" for place, item in enumerate(question.choices, 1)]
    margin = f" ± {question.tolerance:g}" if question.tolerance else ""
    return [
        f"{c.text} → {c.match}" if c.match else f"[{'x' if c.correct else ' '}] {c.text}{margin}"
        for c in question.choices
    ]


def _lines(found: "Found") -> list[str]:
    question, choices = found.question, _key_lines(found.question)
    rules = converter.unstructure(question.marking)
    choices += [f"Marking: {', '.join(f'{name} = {value}' for name, value in rules.items())}"] * bool(rules)
    body = [question.passage, question.text, *choices, *(f"Note: {note}" for note in found.notes)]
    heading = f"{found.where}: {question.kind}" + (f", in {question.chapter}" if question.chapter else "")
    return [heading, *(f"  {line}".rstrip() for text in body for line in text.splitlines()), ""]
