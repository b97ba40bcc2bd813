"""A sitting's result: the score and what it shows; and, until the next sitting ends, what to study next."""

from collections.abc import Iterator

from mobile_app.screens import words
from mobile_app.screens.blocks import Banner, Block, Button, Screen, Ticks, caption, heading, main, signpost, some
from mobile_app.screens.places import Back, ToAnswers, ToChapter, ToPlan, ToResult
from mobile_app.screens.studying import opinions, parts, plan_words, suggesting, task_words
from mobile_app.screens.studying.celebration import celebrated
from mobile_app.screens.studying.mistakes import Mistakes
from mobile_app.screens.studying.questions import verdict_on
from mobile_app.screens.studying.quiz import notice, title_of
from mobile_app.screens.studying.study import StudyState
from notions.advice.marks import Marks, marks_of
from notions.advice.ordering import suggest_essential
from notions.advice.reasons import verdict_on_level, verdict_on_quiz, verdict_on_test
from notions.advice.suggestions import Advice
from notions.language import _, ngettext
from notions.learner.brief import Brief, Level, Purpose
from notions.learner.records import SittingEnd, is_sealed


def result(study: StudyState, place: ToResult) -> Screen:
    if not (marks := marks_of(place.sitting, study.records_of([place.sitting]))):
        why = _("Every question was set aside, so this quiz does not count.")
        body = some(Banner(_("Nothing to mark"), why), caption(notice(place.said)))
        return Screen("", body, (_done(),), is_missing=not study.sitting(place.sitting))
    end = marks.end
    if is_sealed(end.sitting):  # neither mastery nor advice takes it in
        score = _score(study, marks, None, place)
        return Screen(end.title, (score,), (_done(),), summary=parts.score(marks.right, end.asked))
    advice = study.advice() if [each.sitting for each in study.learner.past.recent[-1:]] == [end.sitting] else None
    standings = [] if end.purpose is Purpose.CHAPTER else parts.notion_links(study, marks.notions(study.outline))
    sitting = study.sitting(end.sitting) if end.purpose is Purpose.PRACTICE else None
    body = some(
        *celebrated(_score(study, marks, advice, place), end, advice),
        place.said != "time-is-up" and caption(notice(place.said)),
        Mistakes(study, end.sitting).link(),
        bool(marks.answers) and signpost("search", _("See my answers"), "", ToAnswers(end.sitting)),
        opinions.did_it_help(study, end.sitting),
        end.purpose is Purpose.PRACTICE and parts.levels(sitting.brief.level if sitting else Level.USUAL),
        *(_what_next(study, advice, end) if advice else ()),
        bool(standings) and heading(_("Where you stand")),
        *standings,
    )
    title = title_of(Brief(end.purpose, end.chapter, end.notions, title=end.title), study.outline)
    return Screen(title, body, _actions(study, end, advice), summary=parts.score(marks.right, end.asked))


def _score(study: StudyState, marks: Marks, advice: Advice | None, place: ToResult) -> Banner:
    end, score = marks.end, parts.score(marks.right, marks.end.asked)
    ticks = Ticks(tuple(map(verdict_on, marks.answers)))
    if end.purpose is Purpose.TEST:
        kicker = notice(place.said) if place.said == "time-is-up" else task_words.handed_in(study.task(end.assignment))
        unreached = ngettext("{count} question was not reached.", "{count} questions were not reached.", end.unanswered)
        details = some(ticks, bool(end.unanswered) and caption(unreached.format(count=end.unanswered)))
        is_judged = marks.answers and not is_sealed(end.sitting)
        said = verdict_on_test(marks.right, len(marks.answers), end.asked) if is_judged else ""
        return Banner(score.replace("\xa0", " "), said, kicker, details=details)  # this large, it has to wrap
    chapter = study.outline.graph.chapters.get(end.chapter)
    if advice and chapter and end.strategy:
        known = advice.standings[chapter]
        title, said = verdict_on_quiz(chapter, end.strategy, marks.right, end.asked, advice)
        return Banner(title, said, score, details=(ticks, parts.standing_bar(known, study.outline.notion_titles)))
    if advice and end.purpose is Purpose.PLACEMENT:
        return Banner(*verdict_on_level(study.learner, marks.right, end.asked, advice), score, details=(ticks,))
    if end.purpose is Purpose.REVIEW:
        return Banner(
            _("Review done"), _("These notions will come back when they start to fade."), score, None, (ticks,)
        )
    if end.purpose is Purpose.PRACTICE:
        return Banner(
            _("Practice done"), _("Too easy or too hard? Change the level and go again."), score, None, (ticks,)
        )
    return Banner(score.replace("\xa0", " "), details=(ticks,))


def _what_next(study: StudyState, advice: Advice, end: SittingEnd) -> Iterator[Block]:
    if (plan := study.plan(advice)) and (plan.steps or end.chapter in plan.goal.chapters):
        outlook = plan_words.outlook(plan, study.school_time.now, study.zone)
        yield signpost("target", plan_words.my_plan(plan), outlook, ToPlan())
    if advice.suggestions:
        yield heading(_("Study next"))
    yield from (suggesting.suggestion_link(study, advice, each, n) for n, each in enumerate(advice.suggestions, 1))
    outline = study.outline
    if chapter := outline.graph.chapters.get(end.chapter):
        essential = suggest_essential(outline.graph, chapter, study.learner.grade, set(outline.essentials))
        yield from (
            (heading(_(words.ESSENTIAL)), suggesting.suggestion_link(study, advice, essential, 0)) if essential else ()
        )


def _actions(study: StudyState, end: SittingEnd, advice: Advice | None) -> tuple[Button, ...]:
    """Homework that this quiz was part of goes on first, as it does on home. Practice goes in rounds."""
    onward = suggesting.main_button(study, advice.main) if advice and advice.main else _done()
    for task in study.tasks() if advice and end.chapter else ():
        if task.to_do and task.left and end.chapter in task.assignment.chapters:
            return (main(words.go_to(study.outline.graph.chapters[task.left[0]].title), ToChapter(task.left[0])),)
    if end.purpose is Purpose.PRACTICE and end.notions:
        return onward, Button(_("Practise again"), parts.start(Brief.of_notion(end.notions[0]), anyway=True))
    return (onward,)


def _done() -> Button:
    return main(_(words.DONE), Back())
