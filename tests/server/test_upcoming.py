"""The chapters that an early warning may name when no work is set."""

from notions.authoring.journeys import Journey, scoring
from notions.course.content import Chapter
from notions.learner.brief import Brief
from notions.learner.state import Learner
from server.insights.warning.upcoming import _next_chapters
from tests import builders


def test_a_chapter_far_ahead_in_the_book_is_named_only_once_it_is_begun():
    teaches = {"first": "a", "second": "b", "third": "c", "last": "a"}
    book = builders.course(tuple(Chapter(id, id, 7, (), (notion,)) for id, notion in teaches.items()))
    journey = Journey(Learner.new(builders.release(book), 7))
    journey.sit(Brief.of_chapter("first"), scoring(3))
    assert [each.chapter.id for each in journey.advice.suggestions[:2]] == ["first", "last"]
    assert [each.title for each in _next_chapters(journey.learner)] == ["first", "second"]
    journey.sit(Brief.of_chapter("last"), scoring(3))
    assert _next_chapters(journey.learner)[0].title == "last"
