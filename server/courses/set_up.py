"""A course's title, language, credits, settings, cycles and font, saved together."""

from dataclasses import dataclass
from typing import Any

from notions.course.content import FONT_TYPES, Settings
from notions.course.numbers import decimal_mark
from notions.errors import Refused
from notions.formats.text.glyphs import font_characters
from notions.formats.variants.making import remade
from notions.plain import converter
from server.courses.editing import editing, put_questions
from server.courses.media import is_font, plain_name
from server.courses.models import Course
from server.courses.parts import Parts
from server.courses.stored import drafts_in
from server.infra.merging import marks_of, merged


@dataclass(frozen=True)
class SetUp:
    title: str
    language: str
    settings: Settings
    cycles: dict[int, list[str]]  # by grade: the cycles that its chapters are in; "" stands for none
    font: dict[str, str]  # as in `Course.media`: one entry or none
    licence: str = ""
    credits: str = ""

    @property
    def fingerprint(self) -> str:
        return marks_of(self.fields)

    @property
    def fields(self) -> dict[str, Any]:
        """Each can be changed without the others."""
        return {name: value for name, value in vars(self).items() if name != "settings"} | vars(self.settings)


def set_up_of(course: Course) -> SetUp:
    cycles: dict[int, list[str]] = {}
    for grade, cycle in course.chapters.order_by("grade", "cycle").values_list("grade", "cycle").distinct():
        cycles.setdefault(grade, []).append(cycle)
    font = {name: digest for name, digest in course.media.items() if is_font(name)}
    settings = converter.structure(course.settings, Settings)
    return SetUp(course.title, course.language, settings, cycles, font, course.licence, course.credits)


def store_font(course: Course, name: str, data: bytes) -> dict[str, str]:
    """Checks and stores a font, and returns the value for `SetUp.font`."""
    try:
        font_characters(data)
    except Refused as error:
        raise Refused(f"“{name}” {error}") from None
    return {plain_name(name, FONT_TYPES): Parts(course.slug).save(data).digest}


def save_set_up(course: Course, new: SetUp, seen: str) -> None:
    """Saves the set-up. A grade whose chapters are in several cycles keeps them."""
    with editing(course) as row:
        old = set_up_of(row)
        kept = merged(seen, old.fields, new.fields)
        new = SetUp(settings=Settings(**{name: kept.pop(name) for name in vars(old.settings)}), **kept)
        row.title, row.language, row.settings = new.title, new.language, converter.unstructure(new.settings)
        row.media = {name: digest for name, digest in row.media.items() if name not in old.font} | new.font
        row.licence, row.credits = new.licence, new.credits
        row.save(update_fields=["title", "language", "settings", "media", "licence", "credits"])
        if decimal_mark(new.language) != decimal_mark(old.language):
            varied = drafts_in(row.questions.filter(draft__body__contains='"variation":'))
            put_questions(row, [remade(question, new.language) for question in varied])
        for grade, cycles in new.cycles.items():
            if len(cycles) == 1 and cycles != old.cycles.get(grade):
                row.chapters.filter(grade=grade).update(cycle=cycles[0])
