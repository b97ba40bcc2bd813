"""Cuts a document into chapters and lessons at its headings. The teacher may move any cut."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from notions.course.content import MOST_LESSONS
from notions.formats.banks import remarks
from notions.formats.banks.bank import FoundChapter, QuestionBank, Skipped
from notions.formats.banks.documents.key_words import add_gaps
from notions.formats.banks.documents.sections import BOLD_LINE, Section
from notions.formats.banks.from_text import from_text
from notions.formats.doubts import chosen
from notions.formats.faults import BadFile
from notions.formats.folder.reader import LARGEST_LESSON
from notions.formats.names import LONGEST_TITLE, one_line
from notions.formats.text.markdown import images_of, text_faults

MOST_HEADINGS = 2000
HEADING = "heading-"  # and its number, is the name of the option that says where it cuts
_CUTS = {"chapter": "Starts a chapter", "lesson": "Starts a lesson", "joined": "Goes on in the same lesson"}


def read_sections(found: Iterable[Section], path: Path, bank: QuestionBank) -> QuestionBank:
    sections = [each for each in found if each.title or each.body]
    if len(sections) > MOST_HEADINGS:
        raise BadFile(f"{path}: has more than {MOST_HEADINGS:,} headings. Split it.")
    levels = Counter(each.level for each in sections if each.title)
    if len(levels) > 1 and sections[0].level == min(levels) and levels[min(levels)] == 1 and max(levels.values()) > 1:
        bank.title = one_line(sections[0].title, LONGEST_TITLE)
    chapter_level, *deeper = sorted(levels.keys() - {BOLD_LINE}) or [BOLD_LINE]
    if bank.title and len(deeper) > 1:  # the title stands above two levels of headings
        chapter_level, *deeper = deeper
    usual = {chapter_level: "chapter"} | dict.fromkeys(deeper[:1], "lesson")
    chapters: dict[str, list[list[Section]]] = {}  # each one's lessons
    title = bank.title or path.name.partition(".")[0].replace("_", " ")
    for number, section in enumerate(sections, 1):
        cut = "lesson"
        if section.title and section.level >= chapter_level:
            cut = chosen(f"{HEADING}{number}", section.title[:120], _CUTS, usual.get(section.level, "joined"))
        if cut == "chapter":
            title = one_line(section.title, LONGEST_TITLE - 10) or title
            title += f" ({number})" * (title in chapters)
        lessons = chapters.setdefault(title, [])
        if cut != "joined" or not lessons:
            lessons.append([])
        lessons[-1].append(section)
    for title, lessons in chapters.items():
        written = [(f"{title}, {each[0].title}" if each[0].title else title, each) for each in lessons]
        if texts := [text for where, each in written if (text := _lesson(bank, where, each))]:
            bank.chapters.append(FoundChapter(title, tuple(texts)))
        if len(texts) > MOST_LESSONS:
            raise BadFile(f"{path}: “{title}” would have more than {MOST_LESSONS} lessons. Split it.")
    if not bank.chapters and not bank.skipped:
        raise BadFile(f"{path}: has no text under its headings.")
    remarks.taken()
    add_gaps(bank)
    return bank


def _lesson(bank: QuestionBank, where: str, sections: list[Section]) -> str:
    """Without any paragraph that a phone could not show, which is listed."""
    if not any(each.body for each in sections):
        return ""
    pieces = []
    for place, section in enumerate(sections):
        pieces += [f"{'##' if place else '#'} {from_text(section.title)}"] * bool(section.title)
        for paragraph in section.body.split("\n\n") if _fault(bank, section.body) else [section.body]:
            if fault := _fault(bank, paragraph):
                bank.skipped.append(Skipped(where, f"“{paragraph[:40]}…” is left out: {fault}"))
            else:
                pieces.append(paragraph)
    if len(text := "\n\n".join(filter(None, pieces))) > LARGEST_LESSON:
        bank.skipped.append(Skipped(where, "it is too long for one lesson. Add headings to it."))
        return ""
    return text


def _fault(bank: QuestionBank, text: str) -> str:
    lacking = (f"the image “{name}” is not in the file." for name in images_of(text) if name not in bank.media)
    return next(iter(text_faults(text) or lacking), "")
