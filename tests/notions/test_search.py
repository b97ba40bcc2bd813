"""Finding chapters."""

from dataclasses import replace

from notions.course.outline import Outline
from notions.course.search import chapters_of_grade
from tests import builders


def test_a_grade_keeps_its_order_but_lists_chapters_with_no_quiz_last():
    full = builders.course()
    gappy = replace(full, questions=tuple(each for each in full.questions if each.chapter != "counting"))
    assert [chapter.id for chapter in chapters_of_grade(Outline.of(full), 6)] == ["counting", "adding"]
    assert [chapter.id for chapter in chapters_of_grade(Outline.of(gappy), 6)] == ["adding", "counting"]
