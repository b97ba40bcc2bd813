"""Question banks: how real ones read beside Moodle's and gift-pegjs's readings, and how fast large ones do.

--data names a folder that holds banks/index.csv. Every difference is listed on standard error.
"""

import csv
import json
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

from banks_reference import Reading, bare, by_moodle, by_pegjs, in_moodle_xml
from banks_reference_qti import in_qti, in_table
from report import Figure, Options, at_most, note, run

from notions.course.content import Chapter, Course
from notions.course.question import Choice, Question
from notions.errors import Refused
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.gift.writer import write_gift
from notions.formats.banks.moodle.writer import write_moodle_xml
from notions.formats.banks.reading import read_bank
from notions.formats.text.markdown_parser import parse

COUNTED = ("choice_single", "choice_multi", "truefalse", "numeric", "short")


def measure(options: Options) -> Iterator[Figure]:
    if moodle := options.find("as_moodle_reads_them.json"):
        with (moodle.parent / "index.csv").open(encoding="utf-8") as index:
            rows = list(csv.DictReader(index))
        banks = {row["file"]: _read(moodle.parent / row["file"]) for row in rows}
        yield from _counts(rows, banks)
        yield from _contents(moodle, banks)
    yield from _speeds(2_000 if options.quick else 10_000)


def _read(path: Path) -> QuestionBank:
    try:
        return read_bank(path)
    except Refused as error:
        note(f"refused: {error}")
        return QuestionBank()


def _counts(rows: list[dict[str, str]], banks: dict[str, QuestionBank]) -> Iterator[Figure]:
    for folder in sorted({row["file"].partition("/")[0] for row in rows}):
        tally = Counter[str]()
        for row in (row for row in rows if row["file"].startswith(f"{folder}/")):
            bank = banks[row["file"]]
            places = {each.where.partition(", gap ")[0] for listing in (bank.found, bank.skipped) for each in listing}
            listed = len(places) if folder == "moodlexml" else len(bank.found) + len(bank.skipped)
            markable = sum(int(row[kind] or 0) for kind in COUNTED)
            found = sum(each.question.kind not in ("matching", "gaps", "ordering") for each in bank.found)
            if listed != int(row["questions_total"] or listed) or found < markable:
                note(f"{row['file']}: {listed} listed of {row['questions_total']}; {found} read of {markable} markable")
            tally.update(imported=len(bank.found), skipped=len(bank.skipped), markable=markable)
            tally.update(vanished=max(int(row["questions_total"] or 0) - listed, 0), kept=min(found, markable))
        yield Figure(f"{folder}: questions imported", tally["imported"])
        yield Figure(f"{folder}: skipped with a reason", tally["skipped"])
        yield Figure(f"{folder}: imported, of the index's {tally['markable']} in kinds that Cinq has", tally["kept"])
        yield at_most(f"{folder}: in the index, but neither imported nor skipped", tally["vanished"], 0)


def _contents(moodle: Path, banks: dict[str, QuestionBank]) -> Iterator[Figure]:
    folder, recorded = moodle.parent, json.loads(moodle.read_text("utf-8"))
    expected = {name: (folder / name).with_suffix(".json") for name in banks}
    sources = {
        "Moodle 4.1": {name: by_moodle(each.get("questions") or []) for name, each in recorded.items()},
        "gift-pegjs": {name: by_pegjs(path) for name, path in expected.items() if path.exists()},
        "the XML itself": {name: in_moodle_xml(folder / name) for name in banks if name.startswith("moodlexml/")},
        "the QTI itself": {name: in_qti(folder / name) for name in banks if name.startswith("qti")},
        "the cells themselves": {name: in_table(folder / name) for name in banks if name.startswith(("csv/", "xlsx/"))},
    }
    for source, files in sources.items():
        same = compared = 0
        for name, readings in files.items():
            ours, theirs = Counter(_reading(found.question) for found in banks[name].found), Counter(readings)
            if name.startswith("qti"):
                ours, theirs = (Counter(map(_without_layout, each.elements())) for each in (ours, theirs))
            same, compared = same + (ours & theirs).total(), compared + theirs.total()
            for missed in theirs - ours:
                alike = [each for each in ours - theirs if each.text[:20] == missed.text[:20]]
                note(f"{name}\n  {source}: {missed}\n  Cinq: {alike[0] if alike else 'skipped, or another text'}")
        yield Figure(f"same text, choices and keys as {source}, of {compared}", same)


def _reading(question: Question) -> Reading:
    text, keys = _shown(question.text).rstrip("."), [choice for choice in question.choices if choice.correct]
    match question.kind:
        case "numeric":
            return Reading(text, (), tuple(sorted(f"{float(Fraction(key.text)):.9g}" for key in keys)))
        case "short" | "truefalse":
            return Reading(text, (), tuple(sorted(bare(key.text) for key in keys)))
        case "matching":
            return Reading(text, (), tuple(sorted(f"{_shown(key.text)}→{_shown(key.match)}" for key in keys)))
    choices = tuple(sorted({_shown(choice.text) for choice in question.choices}))
    return Reading(text, choices, tuple(sorted({_shown(key.text) for key in keys})))


def _without_layout(reading: Reading) -> Reading:
    """QTI files write formulas in MathML and HTML, and Cinq in LaTeX, so only their letters and signs are compared."""
    plain = partial(re.compile(r"(?:text|mathrm|frac)(?={)|left|right|[{}^]").sub, "")
    return Reading(plain(reading.text), *(tuple(sorted(map(plain, each))) for each in (reading.choices, reading.keys)))


def _shown(markdown: str) -> str:
    tree = parse(markdown)
    leaves = [node for node in tree.walk() if not node.children and node.token] if tree else []
    return bare("".join(n.content for n in leaves if "image" not in (n.type, n.parent and n.parent.type)))


def _speeds(size: int) -> Iterator[Figure]:
    """On simulated questions: a third have bold words, and a tenth a formula that no other has."""
    questions = []
    for n in range(size):
        stem = (
            f"Solve $x^2 + {n}x = 0$."
            if n % 10 == 0
            else f"Which **prime** divides {n}?"
            if n % 3 == 0
            else f"What follows {n}?"
        )
        choices = tuple(Choice(f"About {n + step}", step == 1) for step in range(4))
        questions.append(Question(f"q{n}", "c", "single", stem, choices, f"Count on from {n}."))
    course = Course("Simulated", chapters=(Chapter("c", "Counting", 7),), questions=tuple(questions))
    aiken = "".join(
        "\n".join(
            [q.text, *(f"{letter}. {c.text}" for letter, c in zip("ABCD", q.choices, strict=True)), "ANSWER: B\n"]
        )
        for q in questions
    )
    files = {"GIFT": write_gift(course).encode(), "Moodle XML": write_moodle_xml(course), "Aiken": aiken.encode()}
    with tempfile.TemporaryDirectory() as folder:
        for place, (name, data) in enumerate(files.items()):
            (path := Path(folder) / name).write_bytes(data.replace(b"x^2", b"x^%d" % (place + 2)))  # no cached formula
            began = time.process_time()
            assert len(read_bank(path).found) == size
            yield at_most(f"{name}: processor seconds to read {size:,} questions", time.process_time() - began, 2)


if __name__ == "__main__":
    run(__doc__, measure)
