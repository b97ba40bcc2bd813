import json
from dataclasses import replace
from itertools import count

import pytest

from notions.course.question import Choice
from notions.learner.records import new_id
from server.courses.editing import editing, put_questions
from server.courses.stored import draft_question
from server.integrations.xapi.models import RecordStore
from server.releases.publishing import publish
from server.traces.regrade_orders import order_regrade
from server.traces.regrading import regrade_course
from tests.record_store import KEY, SECRET, running_store, validated


@pytest.fixture
def unset_store():
    with running_store() as store:
        yield store


@pytest.fixture
def store(db, unset_store):
    RecordStore.objects.create(address=unset_store.address, username=KEY, password=SECRET)
    return unset_store


@pytest.fixture
def exported(cinq, tmp_path):
    """Call it with the command's options, for the file's statements. Ralph checks each."""
    numbers = count()

    def export(*options):
        path = tmp_path / f"{next(numbers)}.jsonl"
        told = cinq("export-statements", path, *options)["statements"]
        statements = [validated(json.loads(line)) for line in path.read_bytes().splitlines()]
        assert told == len({each["id"] for each in statements}) == len(statements)
        return statements

    return export


@pytest.fixture
def end():
    def build(**fields):
        shared = {"kind": "sitting_end", "id": new_id(), "course": "sums", "time": 1_700_000_060.0, "sitting": "first"}
        return shared | {"chapter": "adding", "right": 1, "asked": 2} | fields

    return build


@pytest.fixture
def move_key(sums):
    def move(key):
        old = draft_question(sums, "adding-0")
        new = replace(old, choices=tuple(Choice(each.text, each.text == key) for each in old.choices))
        with editing(sums):
            put_questions(sums, [new])
        order_regrade(sums, old.id, old.item, new.item, "Expert")
        publish(sums, content=True)
        regrade_course(sums)

    return move
