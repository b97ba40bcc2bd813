"""Copies the records of format 1 into columns. Each step is a commit, so a run that is killed goes on from there."""

import sys

from django.core.management.color import no_style
from django.db import migrations, transaction
from django.db.models import Max
from pydantic_core import from_json, to_json

from server.infra.sql import placeholders
from server.traces.ids import id_to_bytes, is_id

_STEP = 20_000
_KEPT = ("id", "student_id", "number", "kind", "course", "time", "received", "grade", "correct", "assignment")
_OWN = (
    "version_id",
    "release_id",
    "sitting",
    "chapter",
    "purpose",
    "position",
    "logged_correct",
    "seconds",
    "response",
)
_EMPTY = {**dict.fromkeys(_OWN), "imported": False, "rest": ""}
_COLUMNS = (*_KEPT, "uid", "graded_by_id", *_EMPTY)
_INSERT = f"INSERT INTO traces_record ({', '.join(_COLUMNS)}) VALUES {placeholders(_COLUMNS)}"


def laid_out(plain, versions, releases):
    """The layout of format 2. It does not call `server.traces.columns`, which a later format may change."""
    row, kind, course = dict(_EMPTY), plain["kind"], plain.get("course")
    rest = {key: value for key, value in plain.items() if key not in ("id", "kind", "course", "time")}
    if version := versions.get((course, rest.get("question"), rest.get("version"))):
        row["version_id"] = version
        del rest["question"], rest["version"]
    row["release_id"] = releases.get((course, rest.get("release")))
    if row["release_id"] or (kind == "answer" and rest["release"] == ""):
        del rest["release"]
    if (sitting := rest.pop("sitting", None)) is not None:
        row["sitting"], row["imported"] = id_to_bytes(sitting), sitting.startswith("imported-")
    if kind == "answer" and (response := rest.pop("response")) is not None:
        row["response"] = to_json(response).decode()
    if kind in ("answer", "sitting_end") and is_id(rest.get("assignment", "")):
        del rest["assignment"]
    for key in ("chapter", "purpose"):
        if key in rest and len(rest[key]) <= 150 and "\0" not in rest[key]:
            row[key] = rest.pop(key)
    if 0 <= rest.get("position", -1) < 2**31:
        row["position"] = rest.pop("position")
    row["logged_correct"], row["seconds"] = rest.pop("correct", None), rest.pop("seconds", None)
    row["rest"] = to_json(rest).decode() if rest else ""
    return row


def move(apps, editor):
    old, new = (apps.get_model("traces", name).objects for name in ("JsonRecord", "Record"))
    published = apps.get_model("releases", "Release").objects.values_list("pk", "course__slug", "digest")
    releases, versions, items = {(course, digest): pk for pk, course, digest in published}, {}, {}
    stored = apps.get_model("courses", "QuestionVersion").objects.order_by("pk")
    for pk, course, question, version, item in stored.values_list("pk", "course__slug", "question", "version", "item"):
        versions[course, question, version] = items[course, item] = pk

    def converted(uid, course, item, body, *kept):
        own = laid_out(from_json(body), versions, releases) if body else _EMPTY
        return *kept, id_to_bytes(uid), items.get((course, item)), *own.values()

    total, done, last = old.count(), new.count(), new.aggregate(last=Max("pk", default=0))["last"]
    rows = old.order_by("pk").values_list("uid", "course", "item", "body", *_KEPT)
    while some := [converted(*row) for row in rows.filter(pk__gt=last)[:_STEP]]:
        with transaction.atomic(), editor.connection.cursor() as cursor:
            cursor.executemany(_INSERT, some)
        done, last = done + len(some), some[-1][0]
        print(f"Upgraded {done:,} of {total:,} records…", file=sys.stderr, flush=True)
    for statement in editor.connection.ops.sequence_reset_sql(no_style(), [new.model]):
        editor.execute(statement)


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("traces", "0008_record_columns")]
    operations = [migrations.RunPython(move)]
