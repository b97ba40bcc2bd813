"""What is known, what is next, and what stands in the way."""

import pytest

from notions.advice.advising import advise
from notions.advice.standings import Standings
from notions.course.content import Chapter
from notions.learner.state import Learner
from tests import builders
from tests.notions.answered import NOW, answers_in, mastering

RING = (
    Chapter("after", "After", 6, ("c",), ("d",)),
    Chapter("first", "First", 6, ("c",), ("a",)),
    Chapter("second", "Second", 6, ("a",), ("b",)),
    Chapter("third", "Third", 6, ("b",), ("c",)),
)


def learner_in(chapters=builders.CHAPTERS, grade=6, without_questions=()):
    questions = tuple(q for q in builders.course(chapters).questions if q.chapter not in without_questions)
    return Learner.new(builders.release(builders.course(chapters, questions=questions)), grade)


def map_of(learner):
    return {each.chapter.id: each for each in Standings.of(learner, NOW).positions(learner.release.outline.chapters)}


def test_mastering_a_chapter_clears_the_way_to_the_next():
    learner = learner_in()
    assert [place.standing for place in map_of(learner).values()] == ["ready"] + ["later"] * 4
    assert [(need.notion, need.provider.id) for need in map_of(learner)["adding"].obstacles] == [("number", "counting")]
    after = map_of(learner.after(mastering(learner.release, "counting")))
    assert [place.standing for place in after.values()][:3] == ["mastered", "ready", "later"]


def test_an_earlier_grade_is_taken_as_known_until_answers_say_otherwise():
    learner = learner_in(grade=7)
    assert map_of(learner)["times"].standing == "ready"
    after = map_of(learner.after(answers_in(learner.release, "counting", correct=False)))
    assert after["counting"].standing == "learning"
    assert [need.notion for need in after["times"].obstacles] == ["number"]
    assert [provider.id for provider in after["times"].providers] == ["counting", "adding"]


def test_a_cycle_has_a_way_in_and_the_next_step_takes_it():
    learner = learner_in(RING)
    assert [id for id, place in map_of(learner).items() if place.standing == "ready"] == ["first"]
    assert advise(learner, NOW).main.chapter.id == "first"


def test_chapters_that_take_one_notion_further_do_not_wait_for_each_other():
    chapters = (Chapter("base", "Base", 6, (), ("x",)), *(Chapter(id, id, 7, ("x",), ("x",)) for id in "pq"))
    found = map_of(learner_in(chapters, grade=7))
    assert [(found[id].standing, found[id].providers) for id in "pq"] == [("ready", [chapters[0]])] * 2


def test_what_no_earlier_chapter_teaches_is_listed_but_not_in_the_way():
    chapters = (Chapter("one", "One", 6, ("never", "later", "own"), ("own",)), Chapter("two", "Two", 7, (), ("later",)))
    place = map_of(learner_in(chapters))["one"]
    assert [(need.notion, need.provider) for need in place.needs] == [("never", None), ("later", None)]
    assert place.standing == "ready"


def test_a_chapter_without_questions_is_linked_but_holds_nothing_up():
    learner = learner_in(without_questions=["counting"])
    found = map_of(learner)
    assert (found["counting"].standing, found["adding"].standing) == ("no quiz", "ready")
    assert [provider.id for provider in found["adding"].providers] == ["counting"]
    assert advise(learner, NOW).main.chapter.id == "adding"


@pytest.mark.parametrize("chapters", [builders.CHAPTERS, RING])
def test_a_chapter_opens_just_those_that_build_on_it(chapters):
    learner = learner_in(chapters)
    links, found = Standings.of(learner, NOW).links, map_of(learner).values()
    for chapter in learner.release.outline.chapters:
        assert links.opened_by(chapter) == [place.chapter for place in found if chapter in place.providers]
