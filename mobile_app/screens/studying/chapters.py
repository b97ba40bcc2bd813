"""A course's chapters, one chapter, its lessons, and the ways into its quizzes."""

from dataclasses import replace

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Banner,
    Block,
    Button,
    Group,
    Link,
    Passage,
    Screen,
    Search,
    Tabs,
    caption,
    card,
    heading,
    main,
    signpost,
    some,
)
from mobile_app.screens.commands import StartQuiz
from mobile_app.screens.places import Back, ToChapter, ToChapters, ToLesson, ToPictures, ToPractice, ToSitting
from mobile_app.screens.studying import parts
from mobile_app.screens.studying.plan import goal_button
from mobile_app.screens.studying.study import StudyState
from notions.advice.standings import Standings
from notions.advice.suggestions import calls_for_harder
from notions.course.release import ChapterText
from notions.course.richtext import line_text
from notions.course.search import chapters_of_grade, find_chapters
from notions.language import N_, _, ngettext
from notions.learner.brief import Brief, Level, Purpose
from notions.learner.mastery import mastery
from notions.quiz.sitting import NO_QUESTIONS

_LONGEST_QUERY = 200
_LESSON = N_("Lesson")


def chapters(study: StudyState, place: ToChapters) -> Screen:
    """One grade at a time, or those of any grade that match a search."""
    outline, learner, query = study.outline, study.learner, place.q[:_LONGEST_QUERY].strip()
    grade = outline.nearest_grade(place.grade if place.grade >= 0 else learner.grade)
    found = find_chapters(study.release, query, learner.grade) if query else chapters_of_grade(outline, grade)
    shown, pager = parts.paged(found, place)
    known = {each.chapter.id: each for each in Standings.of(learner, study.school_time.now).positions(shown)}
    links = (
        Link(
            each.title,
            ToChapter(each.id),
            some(
                bool(query) and caption(parts.grade_of(study, each)),
                parts.standing_bar(known[each.id], outline.notion_titles),
            ),
            language=outline.language,
        )
        for each in shown
    )
    label = _("Search all grades") if len(outline.grades) > 1 else _("Find a chapter")
    search = Search(ToChapters(), label, _("Search"), query)
    about = _matches(len(found)) if query else _grades(outline.grades, grade)
    body = some(search, about, Group("list", tuple(links)), pager)
    return Screen(_(words.CHAPTERS), body, summary=query or words.grade_name(grade))


def _matches(count: int) -> Block | None:
    said = ngettext("{count} chapter found", "{count} chapters found", count).format(count=count)
    return caption(said if count else _("Nothing found. Try a shorter word."))


def _grades(grades: list[int], chosen: int) -> Tabs | None:
    tabs = tuple(Button(str(grade), ToChapters(grade)) for grade in grades)
    return Tabs(_("Grade"), tabs, grades.index(chosen)) if len(tabs) > 1 else None


def chapter(study: StudyState, place: ToChapter) -> Screen:
    if not (found := study.outline.graph.chapters.get(place.chapter)):
        return parts.chapter_gone()
    text, notions = study.release.text(found.id), parts.notion_links(study, found.expected)
    lessons = enumerate(_lesson_titles(text), 1)
    essential = signpost("box_on", _(words.ESSENTIAL), _("The key points, on one card"), ToLesson(found.id, 0))
    standings = Standings.of(study.learner, study.school_time.now)
    position, first = standings[found], standings.way_to([found])[:1]
    body = some(
        caption(parts.grade_of(study, found)),
        parts.standing_bar(position, study.outline.notion_titles),
        parts.other_tools(study, chapter=found.id),
        *(
            signpost("arrow", each.title, _("Learn this first."), ToChapter(each.id))
            for each in first
            if each is not found
        ),
        *parts.pictures_to_fetch(study, found.id),
        *(signpost("book", title, _(_LESSON), ToLesson(found.id, number)) for number, title in lessons),
        bool(text.reading.essential) and essential,
        bool(notions) and heading(_("Practise a notion")),
        *notions,
    )
    if found.id not in study.outline.pools:
        return Screen(found.title, body, some(caption(_(words.NO_QUESTIONS_YET))))
    actions = parts.download_or(study, found.id, _quiz_button(study, found.id))
    if len(actions) > 1:  # a third would leave a small screen no room for the chapter
        return Screen(found.title, (*body, goal_button(study, found.id)), actions)
    return Screen(found.title, body, (*actions, goal_button(study, found.id)))


def _quiz_button(study: StudyState, chapter: str) -> Button:
    if quiz := study.open_quiz_on(chapter):
        return main(_(words.FINISH_QUIZ), ToSitting(quiz.id))
    last = study.learner.past.studied.get(chapter)
    harder = bool(last and calls_for_harder(last))
    label = _(words.START_HARDER if harder else words.START_QUIZ)
    return main(label, parts.start(Brief.of_chapter(chapter, harder=harder), anyway=True))


def _lesson_titles(text: ChapterText) -> list[str]:
    openings = (text.typeset.documents[lesson].blocks[:1] for lesson in text.reading.lessons)
    headings = ("".join(line_text(block.spans) for block in each if block.kind == "heading") for each in openings)
    return [title or _("Lesson {number}").format(number=number) for number, title in enumerate(headings, 1)]


def lesson_source(study: StudyState, place: ToLesson) -> str:
    """Empty if the course has no such lesson."""
    if place.chapter not in study.outline.graph.chapters:
        return ""
    reading = study.release.text(place.chapter).reading
    return dict(enumerate([reading.essential, *reading.lessons])).get(place.lesson, "")


def lesson(study: StudyState, place: ToLesson) -> Screen:
    if not (source := lesson_source(study, place)):
        return parts.chapter_gone()
    page, title = (
        Passage(study.release, place.chapter, source, "lesson"),
        _(_LESSON if place.lesson else words.ESSENTIAL),
    )
    about, up_next = study.outline.graph.chapters[place.chapter], study.advice().main
    actions: tuple[Button, ...] = (main(_(words.DONE), Back(place.chapter)),)
    if up_next and up_next.chapter is about and about.id in study.outline.pools and up_next.is_a_chapter:
        actions = _quiz_button(study, about.id), replace(actions[0], main=False)
    return Screen(title, (page if place.lesson else card(page),), actions, summary=about.title)


def practice(study: StudyState, place: ToPractice) -> Screen:
    if not (title := study.outline.notion_titles.get(place.notion)):
        return parts.missing(_(words.PRACTICE), _(NO_QUESTIONS))
    known, brief = mastery(study.learner, [place.notion], study.now)[place.notion], Brief.of_notion(place.notion)
    details = some(parts.mastery_bar(known), parts.other_tools(study, notion=place.notion))
    about = Banner(title, kicker=_("Notion"), details=details, language=study.outline.language)
    if known.level is None:
        return Screen(_(words.PRACTICE), (about,), summary=title)
    pictures = parts.pictures_to_fetch(study, lacking := parts.chapter_lacking_pictures(study, brief))
    body = some(about, parts.levels(Level.USUAL), caption(_("The questions are picked to suit you.")), *pictures)
    begin = main(_(words.START_PRACTISING), parts.start(brief, anyway=True))
    return Screen(_(words.PRACTICE), body, parts.download_or(study, lacking, begin), summary=title)


def pictures_first(study: StudyState, place: ToPictures) -> Screen:
    brief = Brief.asked_for(place.purpose, place.chapter, place.notions) or Brief(Purpose.REVIEW)
    lacking = parts.chapter_lacking_pictures(study, brief)
    begin = main(_(words.START_QUIZ), StartQuiz(place.purpose, place.chapter, place.notions, anyway=True))
    body = parts.pictures_to_fetch(study, lacking) or (signpost("tick", _("The download is finished.")),)
    return Screen(_(words.BEFORE_YOU_START), body, parts.download_or(study, lacking, begin))
