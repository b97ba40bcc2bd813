"""A record comes back from its row as it went in, even one that a later version will define."""

import pytest

from notions.learner import records
from server.traces import log
from server.traces.models import Record


def stored_and_sent_back(phone, plain):
    stand_in = records.LessonRead(id=plain["id"], course="sums", time=1.0, chapter="adding", lesson=1)
    log.append(phone.user.pk, [log.Entry(stand_in, plain, vouched=False, as_sent=False)], 7, 1.0)
    return phone.sync()["records"]


def test_a_new_field_of_an_answer_needs_no_migration(phone, answer):
    plain = answer() | {"hints": 2, "tries": [["a"], ["b"]]}
    assert stored_and_sent_back(phone, plain) == [plain]
    assert Record.objects.get().rest == '{"hints":2,"tries":[["a"],["b"]]}'


@pytest.mark.parametrize(
    "fields",
    [
        {"helped": True, "sitting": "e" * 32, "chapter": "adding", "position": 3, "seconds": 1.5, "response": ["a"]},
        dict.fromkeys(["sitting", "chapter", "purpose", "position", "correct", "seconds", "response", "release"]),
        {"chapter": ["adding"], "position": "last", "correct": 0.5, "seconds": [1, 2], "assignment": "e" * 32},
    ],
    ids=["in columns", "empty", "of other types"],
)
def test_a_new_kind_needs_no_migration(phone, fields):
    plain = {"kind": "new", "id": records.new_id(), "course": "sums", "time": 1.0, **fields}
    assert stored_and_sent_back(phone, plain) == [plain]


def test_every_kind_has_a_name_that_its_column_holds():
    assert max(len(kind.kind) for kind in records.Record.__args__) <= Record._meta.get_field("kind").max_length
