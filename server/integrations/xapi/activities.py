"""Courses, questions, quizzes and tests as xAPI activities."""

import re
from functools import lru_cache

from notions.course.question import Question, item_of
from notions.learner.brief import Purpose
from notions.learner.records import Answer, SittingEnd
from server.courses.models import Chapter, Course
from server.integrations.xapi import interactions
from server.integrations.xapi.interactions import described
from server.integrations.xapi.names import Names, Plain
from server.releases.models import Release
from server.traces.intake import known_question

_TYPES = "http://adlnet.gov/expapi/activities/"
_is_language_tag = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-([a-z]{2}|[0-9]{3}))?", re.IGNORECASE).fullmatch


class Activities:
    """Remembers what it has looked up, so make a new one for each round of work."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.course = lru_cache(1000)(self._course)
        self.question = lru_cache(40_000)(self._question)  # every log may range over a whole course
        self._activity = lru_cache(5000)(self._bare)
        self._about = lru_cache(1000)(_about_course)
        self._title = lru_cache(5000)(_chapter_title)
        self._release_language = lru_cache(1000)(_release_language)

    def sitting(self, end: SittingEnd) -> Plain:
        """A test's title stays in the school: a tutor may have put a student's name in it."""
        if end.purpose == Purpose.CHAPTER and end.chapter:
            name = described(self._title(end.course, end.chapter), self._tag(end.course), "name")
            return self._assessment(end.course, name, "chapters", end.chapter)
        name = described(end.purpose.capitalize(), "en", "name")
        if end.assignment:
            return self._assessment(end.course, name, "tests", end.assignment)
        return self._assessment(end.course, name, end.purpose)

    def parent(self, answer: Answer, question: Question | None) -> Plain | None:
        """What its sitting's statement is about."""
        if answer.assignment:
            return self._activity(answer.course, "tests", answer.assignment)
        if answer.purpose != Purpose.CHAPTER:
            return self._activity(answer.course, answer.purpose)
        return self._activity(answer.course, "chapters", question.chapter) if question else None

    def item(self, answer: Answer) -> Plain:
        """What all the variants of its question have in common."""
        return self._activity(answer.course, "questions", answer.item)

    def language_typed_in(self, answer: Answer) -> str:
        """“1,500” must be read as it was graded."""
        return self._release_language(answer.course, answer.release) or self._about(answer.course)[1]

    def _course(self, course: str) -> Plain:
        name = described(self._about(course)[0], self._tag(course), "name")
        return self._activity(course) | {"definition": {"type": f"{_TYPES}course"} | name}

    def _question(self, course: str, id: str, version: str, variant: str = "") -> tuple[Question | None, Plain]:
        """A new key or new choices make another activity, and so does each variant. A wording fix does not."""
        activity = self._bare(course, "questions", item_of(id, version), *(["variants", variant] * bool(variant)))
        try:
            question = known_question(course, id, version, variant)
        except LookupError:
            return None, activity
        return question, activity | {"definition": interactions.definition(question, self._tag(course))}

    def _assessment(self, course: str, name: Plain, *path: str) -> Plain:
        return self._activity(course, *path) | {"definition": {"type": f"{_TYPES}assessment"} | name}

    def _bare(self, course: str, *path: str) -> Plain:
        return {"objectType": "Activity", "id": self._names.activity(course, *path)}

    def _tag(self, course: str) -> str:
        language = self._about(course)[1]
        return language if _is_language_tag(language) else "und"


def _about_course(slug: str) -> tuple[str, str]:
    return Course.objects.filter(slug=slug).values_list("title", "language").first() or ("", "und")


def _chapter_title(course: str, key: str) -> str:
    if "\0" in key:
        return ""
    return Chapter.objects.filter(course__slug=course, key=key).values_list("title", flat=True).first() or ""


def _release_language(course: str, digest: str) -> str:
    if "\0" in digest:
        return ""
    return Release.objects.filter(course__slug=course, digest=digest).values_list("language", flat=True).first() or ""
