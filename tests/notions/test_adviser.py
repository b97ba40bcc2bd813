"""The adviser's rules, over random courses and runs of scores, and on the sample course."""

import json
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner

import server.run.demo
from irt.strategy import Strategy
from notions.advice.advising import advise_supposed, needs_a_level_check
from notions.advice.planning.plan import chapter_goal
from notions.advice.planning.planner import plan
from notions.advice.reasons import reason, verdict_on_level, verdict_on_quiz, verdict_on_test
from notions.advice.suggestions import Why
from notions.authoring.journeys import Journey, scoring
from notions.authoring.responses import respond
from notions.course.content import Chapter, Ruling
from notions.learner.brief import PLACEMENT, Brief, Level, Purpose
from notions.learner.state import Learner
from notions.quiz.sitting import Sitting
from server.run.cli import main as cinq
from tests import builders
from tests.notions.quizzes import sample_release

OPEN = "ready", "learning"
SAMPLE = Path(server.run.demo.__file__).with_name("course")


def random_release(rng):
    """With cycles, notions taught twice or never, chapters without questions, and experts' rulings."""
    ids, notions = [f"c{n}" for n in range(rng.randint(2, 12))], [f"n{n}" for n in range(12)]

    def chapter(id):
        others = rng.sample([each for each in ids if each != id], 1 + (len(ids) > 2))
        rulings = tuple(Ruling(rng.choice(list(Strategy)), each, rng.random() < 0.5) for each in others)
        needs, teaches = rng.sample(notions, rng.randint(0, 3)), rng.sample(notions, rng.randint(1, 2))
        return Chapter(id, id, rng.randint(6, 9), tuple(needs), tuple(teaches), rulings=rulings)

    course = builders.course(tuple(sorted(map(chapter, ids), key=lambda each: each.grade)), per_chapter=9)
    bare = {id for id in ids[1:] if rng.random() < 0.1}
    return builders.release(replace(course, questions=tuple(q for q in course.questions if q.chapter not in bare)))


def ruled(advice, *, pinned):
    own = (each for each in advice.source.rulings if each.strategy is advice.after.strategy)
    return [each.chapter for each in own if each.pinned is pinned]


def rule_followed(journey, taken):
    """Checks the advice after a chapter's quiz against the table in docs/models.md, and names the rule that applied."""
    advice, outline = journey.advice, journey.learner.release.outline
    source, strategy, main, standings = advice.source, advice.after.strategy, advice.main, advice.standings
    allowed = [c for c in outline.chapters if c.id in outline.pools and c.id not in ruled(advice, pinned=False)]
    fit = [chapter for chapter in allowed if standings[chapter].standing in OPEN]
    pinned = [chapter for chapter in fit if chapter.id in ruled(advice, pinned=True)]
    offered = [each.chapter for each in advice.suggestions]

    assert len(set(offered)) == len(offered) == min(3, len(allowed))
    assert set(offered) <= set(allowed)
    assert all("“”" not in reason(each, source, {}) for each in advice.suggestions)
    assert main.chapter in fit or not fit or not main.is_a_chapter
    if standings[source].standing == "mastered":
        if pinned:
            assert main.chapter in pinned
            return "a pin"
        return moved_on(advice, fit, journey.learner.past.studied)

    assert source in offered or standings[source].standing == "later"
    if taken[-3:] == [source.id] * 3:
        assert main.chapter is not source or not main.is_a_chapter
        return "stuck"
    if strategy is not Strategy.REVISION:
        level = Level.HARDER if strategy is Strategy.DEEPENING and advice.after.right >= 3 else Level.USUAL
        assert main.brief == Brief(Purpose.CHAPTER, source.id, level=level)
        assert not pinned or offered[1] in pinned
        return strategy
    if pinned:
        assert main.chapter in pinned
        return "a pin"
    return revised(advice, fit)


def revised(advice, fit):
    source, main = advice.source, advice.main
    lacking = [need for need in advice.standings[source].needs if need.can_be_met]
    weak = [need for need in lacking if need.mastery.questions and need.mastery.level < 0.5]
    untried = [need for need in lacking if not need.mastery.questions]
    for needs, name in (weak, "a weak prerequisite"), (untried, "an untried prerequisite"):
        if needs := [need for need in needs if need.provider in fit]:
            assert main.chapter in [need.provider for need in needs]
            assert main.notions[0] in set(source.prerequisites) & set(main.chapter.expected)
            assert main.notions[0] == min(needs, key=lambda need: need.mastery.level).notion or needs[0] in untried
            return name
    if weak or untried:
        return "a prerequisite that is for later, or forbidden"
    assert (main.chapter, main.lesson is None) == (source, False)
    return "its lesson"


def moved_on(advice, fit, studied):
    main, graph, grade = advice.main, advice.standings.graph, advice.standings.grade
    hard = [graph.chapters[id] for id, end in studied.items() if end.right < 4 and graph.chapters[id].grade <= grade]
    hard = [chapter for chapter in hard if set(chapter.prerequisites) & set(advice.source.expected)]
    if main.chapter in hard or main.chapter in advice.standings.way_to(hard):
        return "back to a hard chapter"
    assert not set(hard) & set(fit)
    own = [chapter for chapter in fit if chapter.grade == grade]
    if not own or main.why is Why.UNFINISHED or main.chapter not in own:
        assert main.chapter in own or len(own) <= 1  # one may be resting
        return "the nearest"
    scores = {each.chapter: each.score for each in graph.rank(advice.source, advice.after.strategy)}
    rivals = [scores.get(chapter, 0) for chapter in own if advice.standings[chapter].standing == "ready"]
    assert scores.get(main.chapter, 0) >= 0.9 * max(rivals, default=0)  # being offered lately costs a tenth
    return "the most similar"


def test_every_rule_holds_over_random_courses_and_scores():
    seen = Counter()
    for seed in range(40):
        rng = random.Random(seed)
        release, skill, taken = random_release(rng), rng.uniform(0.2, 0.9), []
        journey = Journey(Learner.new(release, rng.randint(6, 9)), str(seed))
        for _ in range(16):
            wanders = rng.random() < 0.2
            brief = Brief.of_chapter(rng.choice(sorted(release.outline.pools))) if wanders else journey.press_on()
            journey.sit(brief, scoring(sum(rng.random() < skill for _ in range(5))))
            taken.append(brief.chapter)
            if brief.chapter:
                seen[rule_followed(journey, taken)] += 1
    assert len(seen) == 11, seen


def student(grade, *quizzes, goal=""):
    journey = Journey(Learner.new(sample_release(False), grade))
    if goal:
        journey.learner = journey.learner.after([chapter_goal("g", journey.learner.release.manifest.course, 1, goal)])
    for chapter, right in quizzes:
        journey.sit(Brief.of_chapter(chapter), scoring(right))
    return journey


def verdict_of(advice):
    end = advice.after
    return verdict_on_quiz(advice.source, end.strategy, end.right, end.asked, advice)


def plan_of(journey):
    return plan(journey.learner, journey.learner.goal, journey.now)


@pytest.mark.parametrize(("scores", "mastered"), [((0, 3), False), ((0, 5), True), ((0, 4, 4), True)])
def test_the_words_the_standing_and_the_goal_agree(scores, mastered):
    journey = student(8, *(("percent-change", right) for right in scores), goal="percent-change")
    advice = journey.advice
    assert (advice.standings[advice.source].standing == "mastered") is mastered
    assert plan_of(journey).reached is mastered
    _headline, words = verdict_of(advice)
    assert ("You know this well" in words) is mastered
    assert advice.main.chapter.grade <= 8
    assert advice.standings[advice.main.chapter].standing in OPEN


def test_failing_the_first_chapter_leads_to_its_lesson_and_then_another_go():
    journey = student(6, ("factors", 0))
    assert (journey.advice.main.chapter.id, journey.advice.main.lesson) == ("factors", 1)
    assert journey.press_on() == Brief.of_chapter("factors")


def test_the_plan_reacts_to_a_bad_quiz_on_its_goal():
    before, after = (plan_of(student(8, *quiz, goal="percent-change")) for quiz in ([], [("percent-change", 0)]))
    assert after.steps[0].chapter.id in ("decimals", "ratio")
    assert after.steps[0].chapter in set(before.assumed) - set(after.assumed)
    assert after.minutes > before.minutes


@pytest.mark.parametrize("right", list(combinations(range(5), 3)))
def test_three_of_five_leads_to_more_of_the_same_chapter(right):
    journey = student(7)
    journey.sit(Brief.of_chapter("negatives"), lambda sitting: len(sitting.answers) in right)
    assert journey.press_on().chapter == "negatives"


@pytest.mark.parametrize(
    ("goes", "goal", "why", "words"),
    [(1, "", Why.HARDER, "ready for harder"), (1, "factors", Why.GOAL, "come back"), (3, "", None, "")],
)
def test_three_of_five_speaks_of_harder_questions_only_before_a_harder_quiz(goes, goal, why, words):
    advice = student(10, *[("fractions", 3)] * goes, goal=goal).advice
    assert advice.after.strategy is Strategy.DEEPENING
    assert advice.main.why is (why or advice.main.why)
    assert words in (said := verdict_of(advice)[1])
    assert ("harder" in said) is (why is Why.HARDER)


def test_half_right_is_not_called_more_right_than_wrong():
    advice = student(7, ("negatives", 3)).advice
    assert not any("More right" in verdict_on_quiz(advice.source, each, 2, 4, advice)[1] for each in Strategy)


def test_a_test_is_all_right_only_if_every_question_was_reached():
    assert [verdict_on_test(3, 3, asked).startswith("Every one") for asked in (3, 10)] == [True, False]


def test_chapters_for_later_are_offered_in_the_courses_order():
    links = {"first": ("", "a"), "second": ("a", "b"), "third": ("b", "c"), "last": ("ac", "d")}
    chapters = tuple(Chapter(id, id, 7, tuple(needs), tuple(teaches)) for id, (needs, teaches) in links.items())
    outline = builders.release(builders.course(chapters)).outline
    advice = advise_supposed(outline.graph, outline.pools, outline.graph.chapters["first"], Strategy.CONTINUATION)
    assert [each.chapter.id for each in advice.suggestions] == ["first", "second", "third"]


def test_a_bad_score_is_never_praised_or_met_with_harder_questions():
    for right, headline in (1, "Time to revise"), (2, "Keep going"):
        advice = student(8, ("powers", 5), ("circles", 5), ("lines", 5), ("averages", right)).advice
        assert verdict_of(advice)[0] == headline
        assert advice.main.why is not Why.HARDER
    assert "was hard" in verdict_on_test(0, 4, 4)


def test_only_a_mastered_chapter_is_kept_fresh_and_the_advice_moves_on():
    journey = student(10, ("combined-events", 5), ("combined-events", 5))
    assert {journey.advice.standings[each.chapter].standing for each in journey.advice.suggestions} == {"ready"}
    assert Why.KEEP_FRESH not in {each.why for each in journey.advice.suggestions}
    first = journey.advice.main.chapter
    journey.sit(journey.press_on(), scoring(5))
    assert journey.advice.main.chapter != first


@pytest.mark.parametrize(
    ("scores", "why"),
    [((3, 2, 4), Why.ALMOST), ((3, 3, 3), Why.EASIER)],
)
def test_a_third_go_is_followed_by_practice_rather_than_by_what_builds_on_the_chapter(scores, why):
    main = student(6, *(("factors", right) for right in scores)).advice.main
    assert (main.why, main.chapter.id, main.brief.purpose) == (why, "factors", Purpose.PRACTICE)


def after_a_level_check(grade, right, name=""):
    journey = Journey(Learner.new(sample_release(False), grade), name)
    journey.sit(PLACEMENT, lambda sitting: len(sitting.answers) in random.Random(name).sample(range(10), right))
    return verdict_on_level(journey.learner, right, 10, journey.advice)[0], journey.advice.main.chapter.grade


@pytest.mark.parametrize(
    ("grade", "right", "headline", "grades"),
    [(8, 0, "Foundations first", (6, 7)), (6, 0, "One step at a time", (6,)), (8, 10, "A strong start", (8,))],
)
def test_a_level_check_says_where_the_student_stands(grade, right, headline, grades):
    assert after_a_level_check(grade, right) in [(headline, each) for each in grades]


def test_a_level_check_that_went_well_sends_nobody_down_a_grade():
    for grade in range(7, 11):
        for right in (6, 7, 8, 9):
            headline, start = after_a_level_check(grade, right, f"{grade}/{right}")
            assert (headline in ("A strong start", "Ready for your grade"), start) == (True, grade)


def test_a_level_check_that_was_left_is_offered_again():
    sitting = Sitting.start("s", student(8).learner, PLACEMENT, 1e9)
    for number in range(4):
        response = respond(sitting.question, True, random.Random(0))
        sitting = sitting.after(sitting.answer(sitting.question, response, str(number), 1e9 + number, 1))
    assert needs_a_level_check(sitting.learner)


def advised(*arguments):
    return CliRunner().invoke(cinq, ["advise", str(SAMPLE), "--grade", "6", *arguments], catch_exceptions=False)


def test_the_command_follows_the_main_action_from_a_level_check_or_a_named_chapter():
    check, failed, passed, named = json.loads(advised("--scores", "0,0,5,decimals:4", "--json").stdout)
    assert (check["chapter"], check["strategy"], check["next"]) == ("", None, "factors")
    assert [failed[key] for key in ("chapter", "right", "strategy", "next")] == ["factors", 0, "revision", "factors"]
    assert (passed["standings"]["factors"], passed["standings"]["area"]) == ("mastered", "later")
    assert passed["next"] == passed["suggestions"][0] != "factors"
    assert (named["chapter"], named["next"], len(named["standings"])) == ("decimals", "decimals", 25)


@pytest.mark.parametrize(("scores", "cause"), [("6", "not a score"), ("nowhere:2", "no chapter"), (",", "from 1 to")])
def test_the_command_names_what_is_wrong_with_its_scores(scores, cause):
    refused = advised("--scores", scores)
    assert (refused.exit_code, cause in refused.output) == (1, True)
