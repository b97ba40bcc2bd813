"""What the server does to a device's records before it stores them: read, fix the time, grade again."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from notions.errors import Refused
from notions.grading import is_correct
from notions.plain import converter
from notions.question import Question
from notions.records import UNDATED, Answer, Record
from server.courses.models import SLUG, Course, QuestionVersion
from server.releases.models import Release
from server.traces.log import Entry
from server.traces.protocol import RECORD_ID

LARGEST_RECORD = 8000  # characters of JSON
_LATENCY = 5.0  # seconds; a smaller offset says more of the network than of the clock

_READER: TypeAdapter[Record] = TypeAdapter(
    Annotated[Record, Field(discriminator="kind")], config=ConfigDict(allow_inf_nan=False, str_max_length=1000)
)


def read_record(plain: object) -> Record:
    if len(json.dumps(plain)) > LARGEST_RECORD:
        raise Refused(f"longer than {LARGEST_RECORD} characters")
    try:
        record = _READER.validate_python(plain)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refused(
            ascii(f"{'.'.join(map(str, fault['loc'][1:])) or 'record'}: {fault['msg']}")[1:-1][:200]
        ) from None
    if not re.fullmatch(RECORD_ID, record.id):
        raise Refused("id: must be 32 hexadecimal digits")
    if not re.fullmatch(SLUG, record.course):
        raise Refused("course: is not a course's name")
    return record


def clock_offset(device_time: float, now: float) -> float:
    return now - device_time if abs(now - device_time) > _LATENCY else 0.0


def with_fixed_time(record: Record, offset: float, now: float) -> Record:
    time = min(max(record.time + offset, UNDATED), now)
    return record if time == record.time else replace(record, time=time)


def regraded(records: Sequence[Record], courses: Sequence[Course]) -> list[Entry]:
    """An answer that cannot be graded here, or is for a course not among `courses`, is kept but not vouched for."""
    drafts = {course.slug: course.language for course in courses}
    languages = _languages(records, courses)
    versions = {record.version for record in records if isinstance(record, Answer) and record.version.isprintable()}
    rows = QuestionVersion.objects.filter(course__in=courses, version__in=versions)
    questions = {
        (course, id, version): converter.loads(body, Question)
        for course, id, version, body in rows.values_list("course__slug", "question", "version", "body")
    }
    entries = []
    for record in records:
        if (
            isinstance(record, Answer)
            and record.response is not None
            and (question := questions.get((record.course, record.question, record.version)))
        ):
            language = languages.get((record.course, record.release), drafts[record.course])
            correct = is_correct(question, record.response, language)
            entries.append(
                Entry(record if correct == record.correct else replace(record, correct=correct), vouched=True)
            )
        else:
            entries.append(Entry(record))
    return entries


def _languages(records: Sequence[Record], courses: Sequence[Course]) -> dict[tuple[str, str], str]:
    """Of the releases that the answers name: “1,500” must be read as it was when the student typed it."""
    digests = {record.release for record in records if isinstance(record, Answer) and record.release.isprintable()}
    rows = Release.objects.filter(course__in=courses, digest__in=digests)
    return {
        (slug, digest): language for slug, digest, language in rows.values_list("course__slug", "digest", "language")
    }
