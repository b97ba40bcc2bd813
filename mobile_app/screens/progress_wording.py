"""What a student is told about their lessons, their mastery and their past sittings."""

from datetime import datetime, tzinfo

from notions.course.outline import Outline
from notions.course.release import ChapterText
from notions.course.richtext import line_text
from notions.language import _, ngettext
from notions.learner.brief import Purpose
from notions.learner.mastery import Mastery, Standing, shown_percent
from notions.learner.progress import Area, PastSitting
from notions.learner.records import Answer


def score(right: int, asked: int) -> str:
    return ngettext("{right} of {asked} right", "{right} of {asked} right", right).format(right=right, asked=asked)


def percent(share: float) -> str:
    return _("{number}%").format(number=round(100 * share))


def standing_words(known: Mastery) -> str:
    if known.level is None or not known.questions:
        return _("No questions yet") if known.level is None else _("Not started")
    learning = ngettext(
        "Learning · {percent}% · {count} question", "Learning · {percent}% · {count} questions", known.questions
    )
    words = _("Mastered · {percent}%") if known.standing is Standing.MASTERED else learning
    return words.format(percent=shown_percent(known.level), count=known.questions)


def level_words(level: float | None) -> str:
    words = _("You could answer about {share} of your grade's questions.")
    return "" if level is None else words.format(share=percent(level))


def area_title(area: Area) -> str:
    return area.title or _("General")


def lesson_titles(text: ChapterText) -> list[str]:
    openings = (text.typeset.documents[lesson].blocks[:1] for lesson in text.reading.lessons)
    headings = ("".join(line_text(block.spans) for block in each if block.kind == "heading") for each in openings)
    return [heading or _("Lesson {number}").format(number=number) for number, heading in enumerate(headings, 1)]


def sitting_title(past: PastSitting, outline: Outline) -> str:
    if past.purpose is Purpose.TEST and past.end:
        return past.end.title
    if past.purpose is Purpose.PLACEMENT:
        return _("Your starting point")
    if past.purpose is Purpose.REVIEW:
        return _("Review")
    if past.purpose is Purpose.PRACTICE:
        notion = past.notion(outline)
        return _("Practice: {notion}").format(notion=outline.notion_titles[notion]) if notion else _("Practice")
    chapter = past.chapter(outline)
    return chapter.title if chapter else _("A chapter that has left the course")


def sitting_facts(past: PastSitting, now: float, zone: tzinfo | None = None) -> str:
    asked = past.end.asked if past.end and past.purpose is Purpose.TEST else len(past.answers)
    facts = [how_long_ago(past.time, now, zone), score(past.right, asked)]
    return " · ".join(facts if past.end else [*facts, _("Not finished")])


def verdict_on(answer: Answer) -> str:
    if answer.correct:
        return _("You got this right")
    return _("You skipped this") if answer.skipped else _("You missed this")


def how_long_ago(time: float, now: float, zone: tzinfo | None = None) -> str:
    """Without a zone, by the device's calendar."""
    days = (datetime.fromtimestamp(now, zone).date() - datetime.fromtimestamp(time, zone).date()).days
    if days < 2:
        return _("Yesterday") if days == 1 else _("Today")
    if days < 14:
        return ngettext("{count} day ago", "{count} days ago", days).format(count=days)
    if days < 70:
        return ngettext("{count} week ago", "{count} weeks ago", days // 7).format(count=days // 7)
    return ngettext("{count} month ago", "{count} months ago", days // 30).format(count=days // 30)
