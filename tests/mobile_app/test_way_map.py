"""The map of the way to a goal."""

import pytest

from mobile_app.device.study import DeviceStudy
from mobile_app.screens.blocks import Link, Node, Trail
from mobile_app.screens.commands import SetGoal
from mobile_app.screens.places import ToPlan, ToWay
from mobile_app.screens.studying.map import MOST_ROWS
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import screen_at
from notions.course.content import Chapter
from tests import builders
from tests.mobile_app.holding import install, student

# Each builds on the one before, over three grades.
CHAIN = tuple(Chapter(f"c{n}", f"c{n}", 6 + n // 5, (f"n{n - 1}",) * bool(n), (f"n{n}",)) for n in range(13))


@pytest.fixture
def study(tmp_path):
    profile = student(tmp_path, "")
    install(profile, builders.course(CHAIN, per_chapter=5))
    yield DeviceStudy(profile, "sums")
    profile.store.close()


def rows_at(study, place):
    (trail,) = (each for each in screen_at(study, place).body if isinstance(each, Trail))
    assert len(trail.rows) <= MOST_ROWS
    return [each.title if isinstance(each, Node) else each.words for each in trail.rows]


def test_the_plan_leads_to_a_map_that_ends_at_a_goal_in_another_grade(study):
    perform(study, SetGoal("chapter:c6"), {})
    links = (each for each in screen_at(study, ToPlan()).body if isinstance(each, Link))
    (place,) = (each.action for each in links if each.title == "See the way on the map")
    assert rows_at(study, place) == ["c0", "c1", "c2", "c3", "c4", "c5", "c6"]


def test_every_page_of_a_long_way_ends_at_the_goal(study):
    perform(study, SetGoal("chapter:c12"), {})
    assert rows_at(study, ToWay())[-3:] == ["c8", "3 more", "c12"]
    assert rows_at(study, ToWay(page=2)) == ["c9", "c10", "c11", "c12"]
