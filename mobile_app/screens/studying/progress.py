"""A student's last weeks, and the notions that they have mastered or are learning."""

from math import ceil

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Banner,
    Chart,
    Column,
    Group,
    Link,
    Screen,
    Steps,
    Text,
    Tone,
    caption,
    card,
    heading,
    main,
    some,
)
from mobile_app.screens.dates import weeks_ago
from mobile_app.screens.places import ToArea, ToChapter, ToPast, ToProgress
from mobile_app.screens.studying import parts
from mobile_app.screens.studying.study import StudyState
from notions.language import _
from notions.learner.progress import WEEKS_SHOWN, Area, Week, areas, weeks

_MOST_STEPS = 16  # in an area's bar: one a notion, or an even sample of them


def progress(study: StudyState, place: ToProgress) -> Screen:
    learner, title, onward = study.learner, _("My progress"), main(_("See my past quizzes"), ToPast())
    if learner.is_newcomer and not learner.outside.tries:
        if not learner.tries and (step := study.advice().main):
            onward = main(_("Go to my first quiz"), ToChapter(step.chapter.id))
        why = _("Answer a few questions, then come back to see what you know grow.")
        return Screen(title, (Banner(_("Your progress starts here"), why, icon="chart"),), (onward,))
    begun = tuple(map(_area_link, areas(learner, study.now)))
    known = (heading(_("What I know")), Group("list", begun)) if begun else ()
    chart = not learner.is_newcomer and _weeks(weeks(learner, study.now, WEEKS_SHOWN))
    return Screen(title, some(chart, *known), (onward,))


def _percent(share: float | None) -> str:
    return "" if share is None else _("{number}%").format(number=round(100 * share))


def _weeks(shown: list[Week]) -> Group:
    names = [weeks_ago(ago) for ago in reversed(range(len(shown)))]
    known = [week for week in shown if week.level is not None]
    ends = known[-1:] + (known[:1] if len(known) > 2 else [])  # neighbours' figures would overlap
    most = max(1, *(week.answers for week in shown))
    levels, bars = [], []
    for name, week in zip(names, shown, strict=True):
        levels.append(Column(name, week.level, _percent(week.level), week in ends))
        # Four figures are wider than a bar, so then only the tallest has them.
        is_written = week.answers > 0 and (most < 1000 or week.answers == most)
        bars.append(Column(name, week.answers / most, str(week.answers), is_written))
    said = _("You could answer about {share} of your grade's questions.").format(share=_percent(shown[-1].level))
    level, practice = Chart(_("My level"), "line", tuple(levels)), Chart(_("Questions I answered"), "bars", tuple(bars))
    return card(level, caption(said if known else ""), practice)


def _area_title(title: str) -> str:
    return title or _("General")


def _area_link(area: Area) -> Link:
    mastered, learning = len(area.mastered), len(area.learning)
    counts: dict[Tone, int] = {"right": mastered, "main": learning, "plain": area.notions - mastered - learning}
    tones = [tone for tone, count in counts.items() for _each in range(count)]
    details = (
        Steps(tuple(tones[:: ceil(len(tones) / _MOST_STEPS)])),
        Text(_("Mastered: {count} of {total}").format(count=mastered, total=area.notions), "caption", "mastered"),
        Text(_("Learning: {count}").format(count=learning), "caption", "learning"),
    )
    return Link(_area_title(area.title), ToArea(area.title), details)


def area(study: StudyState, place: ToArea) -> Screen:
    own = [each for each in areas(study.learner, study.now) if each.title == place.area]
    notions, pager = parts.paged([notion for each in own for notion in (*each.learning, *each.mastered)], place)
    body = some(caption(_(words.TAP_TO_PRACTISE)), Group("list", tuple(parts.notion_links(study, notions))), pager)
    return Screen(_area_title(place.area if own else ""), body, is_missing=not own)
