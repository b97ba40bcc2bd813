"""A sitting's result, as it ends or any time later: the score, what it shows, and where to go from here."""

from collections.abc import Iterator

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Banner,
    Block,
    Button,
    Link,
    Screen,
    Text,
    Ticks,
    caption,
    heading,
    main,
    signpost,
    some,
)
from mobile_app.screens.commands import Follow
from mobile_app.screens.places import Back, ToAnswers, ToPlan, ToResult
from mobile_app.screens.studying import parts, plan_words, task_words
from mobile_app.screens.studying.plan import step_button
from mobile_app.screens.studying.questions import verdict_on
from mobile_app.screens.studying.quiz import notice, title_of
from mobile_app.screens.studying.study import StudyState
from notions.advice.marks import Marks, marks_of
from notions.advice.planning.plan import Plan
from notions.advice.reasons import advice, headline, reason
from notions.advice.recommendation import Suggestion, Why
from notions.language import N_, _, ngettext
from notions.learner.brief import Brief, Level, Purpose

_MOST_NOTIONS = 3
_CLOSING_WORDS = {
    Purpose.PLACEMENT: (N_("You are all set"), N_("Your next questions will be picked to suit you.")),
    Purpose.REVIEW: (N_("Review done"), N_("These notions will come back when they start to fade.")),
    Purpose.PRACTICE: (N_("Practice done"), N_("Too easy or too hard? Change the level and go again.")),
}


def result(study: StudyState, place: ToResult) -> Screen:
    if not (marks := marks_of(place.sitting, study.records_of([place.sitting]), study.learner, study.now)):
        why = _("Every question was set aside, so this quiz does not count.")
        body = some(Banner(_("Nothing to mark"), why), caption(notice(place.said)))
        return Screen("", body, (_done(),), is_missing=not study.sitting(place.sitting))
    end, found = marks.end, marks.result
    plan = None if end.purpose is Purpose.TEST else study.plan()
    standings = [] if end.purpose is Purpose.CHAPTER else parts.notion_links(study, found.notions)
    sitting = study.sitting(end.sitting) if end.purpose is Purpose.PRACTICE else None
    body = some(
        _score(study, marks, place),
        place.said != "time-is-up" and caption(notice(place.said)),
        end.purpose is Purpose.PRACTICE and parts.levels(sitting.brief.level if sitting else Level.USUAL),
        *(_plan(study, plan, end.chapter) if plan else ()),
        bool(found.chapters) and heading(_("Study next")),
        *(_suggestion(study, marks, each, rank) for rank, each in enumerate(found.chapters, 1)),
        *((heading(_(words.ESSENTIAL)), _suggestion(study, marks, found.essential, 0)) if found.essential else ()),
        bool(standings) and heading(_("Where you stand")),
        *standings,
        bool(marks.answers) and signpost("search", _("See my answers"), "", ToAnswers(end.sitting)),
    )
    title = title_of(Brief(end.purpose, end.chapter, end.notions, title=end.title), study.outline)
    return Screen(title, body, (_onward(study, marks, plan),), summary=parts.score(found.right, found.asked))


def _score(study: StudyState, marks: Marks, place: ToResult) -> Banner:
    end, found = marks.end, marks.result
    score, ticks = parts.score(found.right, found.asked), Ticks(tuple(map(verdict_on, marks.answers)))
    if end.purpose is not Purpose.TEST:
        closing = _CLOSING_WORDS.get(end.purpose, _CLOSING_WORDS[Purpose.PRACTICE])
        title, said = (headline(end.strategy), advice(end.strategy)) if end.strategy else map(_, closing)
        return Banner(title, said, score, details=(ticks,))
    kicker = notice(place.said) if place.said == "time-is-up" else task_words.handed_in(study.task(end.assignment))
    unreached = ngettext("{count} question was not reached.", "{count} questions were not reached.", end.unanswered)
    details = some(ticks, bool(end.unanswered) and caption(unreached.format(count=end.unanswered)))
    title = score.replace("\xa0", " ")  # this large, it has to wrap
    return Banner(title, _cheer(found.right, found.asked) if marks.answers else "", kicker, details=details)


def _cheer(right: int, asked: int) -> str:
    """An adaptive test aims at one right answer in two, which a student would otherwise take for a poor mark."""
    if right == asked:
        return _("Every one, even as they got harder!")
    return _("The questions adapt to you, so everyone misses some. The bars show what you know.")


def _plan(study: StudyState, plan: Plan, chapter: str) -> Iterator[Block]:
    if plan.steps:
        step = plan.steps[0]
        yield heading(_(words.NEXT_IN_PLAN))
        action = step_button(study, step).action
        yield signpost("target", plan_words.step_title(step), plan_words.step_reason(step), action)
    elif plan.reached and chapter in plan.goal.chapters:
        yield signpost("target", plan_words.outlook(plan, study.now), plan_words.goal_title(plan), ToPlan())


def _follow(marks: Marks, suggestion: Suggestion, rank: int) -> Follow:
    return Follow(marks.end.sitting, suggestion.chapter.id, rank, suggestion.why is Why.HARDER)


def _suggestion(study: StudyState, marks: Marks, suggestion: Suggestion, rank: int) -> Link:
    titles, chapter = study.outline.notion_titles, suggestion.chapter
    shared = ", ".join(titles[notion] for notion in suggestion.notions[:_MOST_NOTIONS])
    why = reason(suggestion, marks.result.chapter, marks.result.strategy, titles)
    details = some(Text(words.joined(words.grade_name(chapter.grade), shared), "tags"), caption(why))
    return Link(chapter.title, _follow(marks, suggestion, rank), details, language=study.outline.language)


def _onward(study: StudyState, marks: Marks, plan: Plan | None) -> Button:
    """A plan's next step comes first, but for practice, which goes in rounds."""
    end, chapters = marks.end, marks.result.chapters
    if end.purpose is Purpose.PRACTICE and end.notions:
        return main(_("Practise again"), parts.start(Brief.of_notion(end.notions[0]), anyway=True))
    if plan and plan.steps:
        return main(_("Go on with my plan"), step_button(study, plan.steps[0]).action)
    if end.purpose is Purpose.REVIEW or not chapters:
        return _done()
    return main(words.go_to(chapters[0].chapter.title), _follow(marks, chapters[0], 1))


def _done() -> Button:
    return main(_(words.DONE), Back())
