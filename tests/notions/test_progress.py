"""Work over time, by week, by area and by sitting."""

from dataclasses import replace

import pytest

from irt.tracer import DAY
from notions.course.content import Notion
from notions.course.question import Choice
from notions.learner.progress import areas, past_sittings, question_of, weeks
from notions.learner.state import Learner
from tests import builders
from tests.notions.answered import NOW, answers_in, mastering


@pytest.fixture(scope="module")
def release():
    named = {"number": "Number", "sums": "Number", "products": "Number", "powers": "Algebra"}
    return builders.release(builders.course(notions=tuple(Notion(id, id, area=area) for id, area in named.items())))


def test_weeks_count_their_answers_and_a_quiet_one_keeps_the_level(release):
    early, late = (
        answers_in(release, "counting", False, NOW - 14 * DAY, 5),
        answers_in(release, "adding", True, NOW - 6 * DAY),
    )
    found = weeks(Learner.new(release, 6).after(early + late), NOW, 4)
    assert [(week.answers, week.right) for week in found] == [(0, 0), (5, 0), (0, 0), (12, 12)]
    assert found[0].level is None
    assert 0 < found[1].level == found[2].level < found[3].level < 1


def test_areas_hold_only_notions_that_were_begun(release):
    learner = Learner.new(release, 6)
    assert areas(learner, NOW) == []
    learner = learner.after(answers_in(release, "adding", True, NOW - 900, 2) + mastering(release, "counting"))
    [area] = areas(learner, NOW)
    assert (area.title, list(area.mastered), list(area.learning), area.notions) == ("Number", ["number"], ["sums"], 3)


def test_sittings_come_latest_first_and_imported_answers_make_none(release):
    old, new = answers_in(release, "counting", True, NOW - DAY, 3), answers_in(release, "adding", False, NOW, 2)
    imported = [replace(answer, response=None) for answer in answers_in(release, "times", True)]
    found = past_sittings([*reversed(old), *imported, *new])
    assert [past.answers for past in found] == [tuple(new), tuple(old)]
    assert [(past.chapter(release.outline).id, past.right) for past in found] == [("adding", 0), ("counting", 3)]


def test_a_past_answer_follows_a_new_wording_but_not_a_new_key(release):
    reworded, rekeyed, retired = answers_in(release, "adding", True, most=3)
    first, second = release.text("adding").questions[:2]
    edited = (
        replace(first, text="Clearer?"),
        replace(second, choices=(Choice("right"), Choice("wrong", correct=True))),
    )
    later = builders.release(builders.course(questions=edited))
    assert question_of(reworded, later).text == "Clearer?"
    assert (question_of(rekeyed, later), question_of(retired, later)) == (None, None)
