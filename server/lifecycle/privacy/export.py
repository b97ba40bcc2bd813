"""Everything that is held on one student, as plain data."""

import json
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from django.db.models import F
from pydantic_core import to_json

from notions.course.grading import ASKED_FOR_HELP
from notions.course.question import TYPED_KINDS, Question
from notions.learner.survey import QUESTIONS
from server.accounts.models import PairingCode, ResetCode, User
from server.insights.reports.cards import read_out
from server.insights.warning import outlook
from server.integrations.xapi.models import Cursor
from server.integrations.xapi.names import Names
from server.lifecycle.privacy import incoming_statements
from server.traces.intake import known_question
from server.traces.models import BLANK, EXPIRY, DailyIntake, Record

_ACCOUNT = ("username", "name", "origin", "public_id", "created", "last_login", "chosen_grade", "is_active")

Plain = dict[str, Any]


def export(student: User) -> Plain:
    """Everything that is held on the student, except the hashes of their password, codes and tokens."""
    devices = student.devices.order_by("pk").values()
    return {
        "account": _readable(
            {name: getattr(student, name) for name in _ACCOUNT} | {"public_id": student.public_id.hex}
        ),
        "classes": list(student.classes.order_by("name").values("name", "grade")),
        "lms_identities": list(student.identities.order_by("pk").values("issuer", "subject")),
        "provider_links": list(student.provider_links.order_by("pk").values("issuer", "subject")),
        "merged_accounts": list(_merged_accounts(student)),
        "lms_grades": list(_lms_grades(student)),
        "past_courses": sorted(student.past_courses.values_list("course__slug", flat=True)),
        "courses_ended": [
            {"course": slug, "time": _date(time)}
            for slug, time in student.past_courses.order_by("pk").values_list("course__slug", "until")
            if time
        ],
        "assignments_received": [
            {"title": title, "time": _date(time)}
            for title, time in student.contacts.order_by("time").values_list("assignment__title", "time")
        ],
        "chosen_for": list(student.chosen_for.order_by("opens").values_list("title", flat=True)),
        "extra_time": list(student.extra_times.order_by("pk").values("minutes", test=F("assignment__title"))),
        "reopened": [
            {"title": title, "until": _date(until)}
            for title, until in student.reopenings.values_list("assignment__title", "until")
        ],
        "stays": [
            {"class": name, "joined": joined and _date(joined), "left": left and _date(left)}
            for name, joined, left in student.stays.order_by("pk").values_list("school_class__name", "joined", "left")
        ],
        "devices": [_readable(device, without=("user_id", "token_hash")) for device in devices],
        "reset_code": list(map(_readable, ResetCode.objects.filter(user=student).values("expires"))),
        "pairing_code": list(map(_readable, PairingCode.objects.filter(user=student).values("expires"))),
        "imports": list(
            map(
                _readable,
                student.imported_as.values(
                    course=F("file__course__slug"), answers=F("count"), time=F("file__imported")
                ),
            )
        ),
        "daily_intake": list(DailyIntake.objects.filter(student=student).values("day", "records", "size")),
        "records": list(_records(student)),
        "browser_sittings": [
            {"sitting": id, "course": course, "started": _date(started), "brief": json.loads(brief)}
            for id, course, started, brief in student.openings.values_list("id", "course", "started", "brief")
        ],
        "refused_records": list(map(_readable, student.refused_records.values("received", "reason", "body"))),
        "mastery": [_readable(row) for card in student.reportcards.order_by("course") for row in read_out(card)],
        "forecasts": [_readable(outlook.read_out(each)) for each in student.forecasts.order_by("course")],
        "learned_plans": [
            {"course": each.course, "made": _date(each.made), "plan": json.loads(each.body)}
            for each in student.planorders.exclude(body="").order_by("course")
        ],
        "xapi": _xapi(student),
        "known_in_other_tools_as": incoming_statements.known_as(student),
        "statements_from_other_tools": [
            each | {"time": _date(each["time"]), "received": _date(each["received"])}
            for each in incoming_statements.statements_of(student)
        ],
        "expired_records": Record.objects.log_of(student.pk).filter(kind=BLANK).count(),
    }


def export_file(student: User) -> bytes:
    return to_json(export(student), indent=2) + b"\n"


def _xapi(student: User) -> Plain:
    names = Names.of_school()
    return {
        "actor": names.agent(names.pseudonym(student.public_id)),
        "records_passed": Cursor.objects.filter(student=student).values_list("number", flat=True).first() or 0,
        "refusals": list(student.refused_statements.order_by("pk").values_list("reason", flat=True)),
    }


def _merged_accounts(student: User) -> Iterator[Plain]:
    for id in filter(None, student.identities.order_by("pk").values_list("former_id", flat=True)):
        names = Names.of_school()
        yield {"public_id": id.hex, "xapi_actor": names.agent(names.pseudonym(id))}


def _lms_grades(student: User) -> Iterator[Plain]:
    scores = student.lms_scores.exclude(given=None).order_by("pk")
    for score in scores.values("given", "maximum", "finished", "trouble", "line_item"):
        yield {**score, "finished": _date(score["finished"])}


def _records(student: User) -> Iterator[Plain]:
    held = Record.objects.log_of(student.pk).exclude(kind=EXPIRY).order_by("time", "number")
    for record, received, grade in held.plain_with("received", "grade"):
        record |= {"time": _date(record["time"]), "received": _date(received), "grade": grade}
        if "question" in record:
            with suppress(LookupError):
                question = known_question(
                    record["course"], record["question"], record["version"], record.get("variant", "")
                )
                if 0 < record.get("step", 0) <= len(question.steps):
                    question = question.step_question(record["step"]) or question
                record |= _in_words(question, record.get("response"))
        if points := record.get("points"):
            record["answers"] = {q.words: q.scale[point - 1] for q, point in zip(QUESTIONS, points, strict=True)}
        yield record


def _in_words(question: Question, response: list[str] | None) -> Plain:
    if response == list(ASKED_FOR_HELP):
        return {"question_text": question.text, "asked_for_help": True}
    texts = {
        choice.id: choice.text for each in question.keyed if each.kind not in TYPED_KINDS for choice in each.choices
    }
    said = {"response_text": [texts.get(each, each) for each in response]} if response else {}
    return {"question_text": question.text} | said


def _readable(row: Any, without: tuple[str, ...] = ()) -> Plain:
    return {
        name: _date(value.timestamp()) if isinstance(value, datetime) else value
        for name, value in row.items()
        if name not in without
    }


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
