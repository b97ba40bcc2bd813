"""Over random courses and runs of scores, every screen and page tells the same story of a student."""

import random
import re

import pytest

from irt.strategy import Strategy
from mobile_app.screens import places
from mobile_app.screens.blocks import Banner, Group, Link, Meter, Node, Trail
from mobile_app.screens.commands import DeclinePlacement, SetGoal
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import note_shown, screen_at
from notions.learner.brief import Brief
from notions.learner.mastery import shown_percent
from notions.learner.state import Learner
from server.accounts.models import User
from server.classes.models import SchoolClass
from server.insights.warning.models import Forecast
from server.insights.warning.outlook import outlook_in
from server.insights.warning.renewal import renew_forecasts
from server.integrations.lms.services.grade_changes import marks_of_chapters
from server.traces.regrading import records_of
from server.web.student.site import link
from tests import builders
from tests.blocking import sync
from tests.mobile_app.playing import answer
from tests.server.in_process import study_of
from tests.server.student_pages import plain
from tests.server.test_learning_pages import signed_in

GRADES, QUIZZES = (6, 7, 8), 7


def random_chapters(rng):
    """Some have no tags, and some need what is taught later, or never."""
    notions = [f"n{n}" for n in range(8)]
    return [
        builders.Chapter(
            f"c{n}",
            f"Topic {n}",
            GRADES[n // 3],
            tuple(rng.sample(notions[: n + 1], min(rng.randrange(3), n))),
            tuple(sorted({notions[min(n, 7)], rng.choice(notions)})) if rng.random() < 0.85 else (),
        )
        for n in range(9)
    ]


def blocks_in(blocks, kind):
    for block in blocks:
        if isinstance(block, kind):
            yield block
        yield from blocks_in(block.blocks if isinstance(block, Group) else (), kind)
        yield from blocks_in(block.rows if isinstance(block, Trail) else (), kind)


def told_by(bar):
    """A standing, and its percentage if it has one."""
    return bar.words.split(" ·")[0], round(100 * bar.share) if isinstance(bar, Meter) else None


def next_quiz(study, rng):
    """Mostly by the main button."""
    place = places.ToHome() if rng.random() < 0.75 else places.ToChapter(rng.choice(list(study.outline.pools)))
    while not isinstance(place, places.ToSitting):
        note_shown(study, place)
        action = screen_at(study, place).main.action
        place = action if isinstance(action, places.Place) else perform(study, action, {})
    return study.sitting(place.sitting)


def standings_told(study, tutors_page):
    """By title. The list of chapters, each chapter's screen, the map and the tutor's page must agree on them."""
    told = {}
    for grade in GRADES:
        listed = blocks_in(screen_at(study, places.ToChapters(grade)).body, Link)
        nodes = {each.title: each.standing for each in blocks_in(screen_at(study, places.ToMap(grade)).body, Node)}
        for row in listed:
            told[row.title] = told_by(row.details[-1])
            assert told_by(screen_at(study, row.action).body[1]) == told[row.title]
            assert nodes[row.title] == told[row.title][0]
    rows = re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", tutors_page)
    for_tutor = {title: standing for standing, titles in rows for title in plain(titles).split(" · ")}
    assert len(for_tutor) >= 3
    assert for_tutor == {title: told[title][0] for title in for_tutor}
    return told


def main_action_told(study, result, tutors_page):
    """The chapter that it is for. The result, home, the plan, the map and the tutor's page must agree on it."""
    home, plan = screen_at(study, places.ToHome()), screen_at(study, places.ToPlan())
    lead, first = home.body[0], next(each for each in blocks_in(result.body, Link) if each.marked)
    assert (result.main, first.action, first.title) == (home.main, home.main.action, lead.title)
    assert f"Up next: {lead.title} {lead.words}" in plain(tutors_page)
    assert first.details[-1].words == lead.words
    if steps := [each for each in blocks_in(plan.body, Link) if each.marked]:
        assert (plan.main, steps[0].title) == (home.main, lead.title)
    (flagged,) = (each for each in blocks_in(screen_at(study, places.ToMap()).body, Node) if each.is_next)
    assert flagged.action.chapter == home.main.action.chapter
    return flagged.title if flagged.title == lead.title else None


@pytest.mark.parametrize("seed", range(4))
def test_every_screen_the_tutor_the_warning_and_the_lms_agree(seed, cinq, tmp_path, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr("mobile_app.device.study.new_id", lambda: rng.randbytes(16).hex())  # it seeds a quiz
    cinq("import", builders.write_folder(tmp_path / "course", chapters=random_chapters(rng)), "--course", "sums")
    cinq("publish", "sums")
    cinq("add-class", "7A", "--grade", 7, "--course", "sums")
    cinq("add-user", "ada", "--class", "7A")
    cinq("add-user", "tess", "--role", "tutor", "--class", "7A")
    study, ada = study_of("ada", "sums", tmp_path), User.objects.get(username="ada").pk
    tutor, browser, page = signed_in("tess"), signed_in("ada"), f"/classes/{SchoolClass.objects.get().pk}/student/plan/"
    perform(study, DeclinePlacement(), {})
    best = {}

    for number in range(QUIZZES):
        if number == 2 and seed % 2:
            perform(study, SetGoal(f"chapter:c{rng.randrange(4, 9)}"), {})
        sitting, right = next_quiz(study, rng), rng.choice([0, 1, 2, 3, 4, 5, 5])
        while not sitting.finished:
            sitting = answer(study, sitting, len(sitting.answers) < right)
        study.close(sitting)
        sync(study.profile)
        result = screen_at(study, places.ToResult(sitting.id))
        tutors_page = tutor.get(page, {"student": ada}).text

        told, up_next = standings_told(study, tutors_page), main_action_told(study, result, tutors_page)
        assert result.main.label in plain(browser.get(link("sums", places.ToResult(sitting.id))).text)
        if up_next and {"Ready", "Learning"} & {standing for standing, _ in told.values()}:
            assert told[up_next][0] in ("Ready", "Learning")
        if chapter := sitting.chapter:
            banner, (standing, percent) = next(blocks_in(result.body, Banner)), told[chapter.title]
            assert told_by(banner.details[-1]) == (standing, percent)
            assert ("mastered" in banner.title) == (standing == "Mastered")
            figure = shown_percent(study.advice().standings[chapter].mastery.level)
            assert percent == (None if standing == "Later" else figure)
            best[chapter.id] = max(best.get(chapter.id, 0), figure)
        renew_forecasts.call()
        for prospect in outlook_in(Forecast.objects.get().outlook).prospects:
            assert told[prospect.title][1] in (None, prospect.percent)

    marks = marks_of_chapters(records_of(ada, "sums"), Learner.new(study.release, 7), best)
    assert {chapter: marks[chapter].given for chapter in best} == best


def test_the_studio_previews_what_a_student_is_offered(sums, cinq, tmp_path):
    cinq("add-user", "eve", "--role", "expert", "--course", "sums")
    study = study_of("ada", "sums", tmp_path)
    sitting = study.start(Brief.of_chapter("times"))
    while not sitting.finished:
        sitting = answer(study, sitting, correct=False)
    result = screen_at(study, places.ToResult(sitting.id))
    offered = [(each.title, each.details[-1].words) for each in blocks_in(result.body, Link) if len(each.details) == 2]

    previews = signed_in("eve").get("/studio/sums/chapter/?chapter=times").context["preview"].strategies
    (revision,) = (each for each in previews if each.strategy is Strategy.REVISION)
    assert (revision.offers[0].chapter.title, revision.offers[0].reason) == offered[0]
