"""What the server does to a device's record before it stores it: read it, fix its time, grade it again."""

import re
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import to_json

from notions.course.grading import Response, is_correct
from notions.course.question import TYPED_KINDS, Question
from notions.errors import Refused
from notions.learner.habit import GOALS
from notions.learner.records import UNDATED, Answer, FromDevice, Goal, Help, SurveyReply, WeeklyGoal
from notions.learner.survey import is_complete
from notions.plain import converter
from server.courses.models import SLUG, QuestionVersion
from server.infra import clock
from server.releases.models import Release
from server.traces import log
from server.traces.columns import IMPORTED_SITTING
from server.traces.earlier_marking import earlier_verdict
from server.traces.ids import is_id
from server.traces.protocol import SyncRequest
from server.traces.versions import version_in

LARGEST_RECORD = 8000  # characters of JSON
_TOO_LARGE = f"longer than {LARGEST_RECORD} characters"
_LARGEST_CACHED = 200  # characters in a response
_LATEST_DATE = 32_503_680_000.0  # the year 3000
_LATENCY = 5.0  # seconds; a smaller offset says more of the network than of the clock

_READER: TypeAdapter[FromDevice] = TypeAdapter(
    Annotated[FromDevice, Field(discriminator="kind")], config=ConfigDict(allow_inf_nan=False, str_max_length=1000)
)
_FEW = 50  # records
_ASKED = "course", "question", "version"
_Asked = tuple[str, str, str]
_Verdicts = tuple[bool, bool | None]  # by today's rules, and by the earlier ones
_is_slug = re.compile(SLUG).fullmatch


def clock_offset(device_time: float, now: float) -> float:
    return now - device_time if abs(now - device_time) > _LATENCY else 0.0


def offsets_of(request: SyncRequest, now: float) -> list[float]:
    """For each new record. Today's offset holds, unless the record was made by the clock as it was at the last sync."""
    offset, last = clock_offset(request.clock, now), request.last_sync
    if abs(offset) > clock.LONGEST_STEP and clock.is_doubted(now):
        offset, last = 0.0, None  # the server's own clock is the one that has jumped
    if not last or abs((earlier := clock_offset(last.clock, last.time)) - offset) <= _LATENCY:
        return [offset] * len(request.records)

    def is_possible(plain: Any, by: float) -> bool:
        time = plain.get("time") if isinstance(plain, dict) else None
        return isinstance(time, int | float) and last.time - _LATENCY - by <= time <= now + _LATENCY - by

    return [
        earlier if is_possible(plain, earlier) and (place < last.records or not is_possible(plain, offset)) else offset
        for place, plain in enumerate(request.records)
    ]


def unknown_versions(plains: Sequence[object], courses: Container[str]) -> set[_Asked]:
    """Those that the records name, and the server lacks. Otherwise a backlog of them would cost a query each."""
    if len(plains) <= _FEW:
        return set()
    named: Any = ([plain.get(key) for key in _ASKED] for plain in plains if isinstance(plain, dict))
    asked = {tuple(own) for own in named if all(isinstance(each, str) and each for each in own) and own[0] in courses}
    return asked - log.versions_named([dict(zip(_ASKED, each, strict=True)) for each in asked]).keys()


def taken_in(
    plain: object, offset: float, now: float, languages: Mapping[str, str], unknown: Container[_Asked] = ()
) -> log.Entry:
    """`languages` has the draft's language of each course that the student may see. Raises `Refused`."""
    sent = record = _read(plain)
    correct = None
    if (time := min(max(record.time + offset, UNDATED), now)) != record.time:
        record = replace(record, time=time)
    if unknown and isinstance(record, Answer | Help) and (record.course, record.question, record.version) in unknown:
        record = replace(record, correct=False) if isinstance(record, Help) and record.correct else record
    elif isinstance(record, Answer):
        if not record.version and record.course in languages:
            version = version_in(record.course, record.release, record.question)
            record = replace(record, version=version) if version else record
        if (correct := verdict(record, languages)) not in (None, record.correct):
            record = replace(record, correct=not record.correct)
    elif isinstance(record, Help) and record.correct and not _is_right_try(record, languages):
        record = replace(record, correct=False)
    elif isinstance(record, Goal) and record.by_tutor:
        record = replace(record, by_tutor=False)
    entry = log.entry(record, vouched=correct is not None, as_sent=record is sent).measured()
    if entry.size > LARGEST_RECORD and len(to_json(entry.plain).decode()) > LARGEST_RECORD:
        raise Refused(_TOO_LARGE)
    return entry


def verdict(answer: Answer, languages: Mapping[str, str], *, as_shown: bool = True) -> bool | None:
    """None if it cannot be graded here, or is for a course not in `languages`. It is then kept but not fitted on.

    `as_shown` keeps the mark that the student saw, if the earlier rules give it.
    """
    if answer.response is None or answer.course not in languages:
        return None
    try:
        asked = answer.course, answer.question, answer.version, answer.variant
        graded = _graded if len(" ".join(answer.response)) <= _LARGEST_CACHED else _graded.__wrapped__
        today, earlier = graded(asked, answer.release, answer.response, languages[answer.course])
    except LookupError:
        return None
    return earlier if as_shown and earlier == answer.correct else today


def _is_right_try(move: Help, languages: Mapping[str, str]) -> bool:
    """No tutor sees a course that is not the student's, and grading it would give its keys away."""
    if move.course not in languages:
        return True
    try:
        question = known_question(move.course, move.question, move.version, move.variant)
        asked = question.step_question(move.step) if move.step else question
    except LookupError:
        return False
    return asked is not None and is_correct(asked, move.response, languages[move.course])


@lru_cache(maxsize=20_000)
def _graded(asked: tuple[str, str, str, str], release: str, response: Response, language: str) -> _Verdicts:
    """Cached, since a school gives the same few responses. `language` serves if the release is not known."""
    course, question = asked[0], known_question(*asked)
    # “1,500” must be read as it was when the student typed it.
    if (question.kind in TYPED_KINDS or question.gaps) and release.isprintable():
        published = Release.objects.filter(course__slug=course, digest=release)
        language = published.values_list("language", flat=True).first() or language
    return is_correct(question, response, language), earlier_verdict(question, response, language)


def _read(plain: object) -> FromDevice:
    for value in plain.values() if isinstance(plain, dict) else ():
        if type(value) is list and len(value) > LARGEST_RECORD // 2:  # each entry could be a fault to describe
            raise Refused(_TOO_LARGE)
    try:
        record = _READER.validate_python(plain)
    except ValidationError as error:
        fault = error.errors(include_url=False, include_context=False, include_input=False)[0]
        where = ".".join(map(str, fault["loc"][1:])) or "record"
        raise Refused(ascii(f"{where}: {fault['msg'][:200]}")[1:-1][:200]) from None
    if not is_id(record.id):
        raise Refused("id: must be 32 hexadecimal digits")
    if not _is_slug(record.course):
        raise Refused("course: is not a course's name")
    if (test := getattr(record, "assignment", "")) and not is_id(test):
        raise Refused("assignment: must be 32 hexadecimal digits")
    if isinstance(record, Answer) and record.response is not None and record.sitting.startswith(IMPORTED_SITTING):
        raise Refused("sitting: imported answers come only from their file")
    if isinstance(record, Goal) and record.due is not None and not 0 <= record.due < _LATEST_DATE:
        raise Refused("due: is not a date")
    if isinstance(record, SurveyReply) and record.points and not is_complete(record.points):
        raise Refused("points: must give one point of its scale for each question")
    if isinstance(record, WeeklyGoal) and not 0 <= record.quizzes <= max(GOALS):
        raise Refused(f"quizzes: must be from 0 to {max(GOALS)}")
    return record


@lru_cache(maxsize=40_000)
def known_question(course: str, id: str, version: str, variant: str = "") -> Question:
    """A version never changes, so it is cached. An unknown one raises `LookupError`, which is not cached."""
    if variant:
        return known_question(course, id, version).as_variant(variant)
    if "\0" in id + version:
        raise LookupError
    stored = QuestionVersion.objects.filter(course__slug=course, question=id, version=version)
    return converter.loads(stored.values_list("body", flat=True)[0], Question)
