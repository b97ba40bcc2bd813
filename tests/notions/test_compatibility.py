"""Which releases an app of format 1 may be given."""

from dataclasses import dataclass, replace

import pytest

from notions.course.compatibility import novelties
from notions.course.content import Reading
from notions.course.question import Step
from notions.course.release import ChapterText, UnusableRelease
from notions.course.richtext import Block, Document, Span, Typeset
from notions.formats.release_writer import chapter_text
from tests import builders


def with_question(**fields):
    return builders.course(questions=(builders.question("q", **fields),))


def test_a_course_that_uses_nothing_new_is_written_in_format_1():
    rich = "# A\n\n**b** $x^2$ $\\frac{1}{2}$\n\n- c\n\n| d |\n| - |\n| e |"
    assert builders.release(with_question(text=rich, order="lettered", reserved=True)).manifest.format == 1


@pytest.mark.parametrize("fields", [{"hints": ("Count.",)}, {"steps": (Step("Count."),)}])
def test_an_app_of_format_1_refuses_a_release_with_something_new(fields, monkeypatch):
    course = with_question(**fields)
    assert builders.release(course).question(0) == course.questions[0]
    monkeypatch.setattr("notions.course.release.FORMAT", 1)
    with pytest.raises(UnusableRelease, match="needs a newer version"):
        builders.release(course)


def test_a_kind_or_field_that_nobody_listed_is_new_once_it_is_used():
    later = dataclass(frozen=True)(type("Span", (Span,), {"__annotations__": {"glow": bool}, "glow": False}))

    def showing(span):
        return ChapterText((), Reading(), Typeset({"a": Document((Block(spans=(span,)),))}))

    assert (novelties(showing(later("a"))), novelties(showing(later("a", glow=True)))) == ((), ("glow",))
    essay = replace(builders.question("q"), kind="essay")
    assert novelties(chapter_text([essay], Reading())) == ("essay questions",)
