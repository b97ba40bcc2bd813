"""The sync protocol, through the API."""

import json
import time
import tracemalloc

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from server.api import syncing
from server.courses.drafts import load_draft
from server.traces.models import Record, RefusedRecord
from server.traces.protocol import SyncRequest
from server.traces.regrading import regrade_course

NOW, YEAR = 1_800_000_000.0, 365 * 86400.0

ODD = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "\0", "\ud800", 10**400, 1e308]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["kind", "id", "\ud800"]), inner),
    max_leaves=3,
)


def statuses(reply):
    return [verdict["status"] for verdict in reply["verdicts"]]


def test_sending_twice_changes_nothing(phone, answer):
    records = [answer(), answer("adding-1", "wrong"), {"kind": "riddle"}]
    first = phone.sync(*records)
    before = list(Record.objects.values()), list(RefusedRecord.objects.values())
    second = phone.sync(*records, clock=0)
    assert statuses(first) == ["stored", "stored", "refused"]
    assert statuses(second) == ["already_had", "already_had", "refused"]
    assert (list(Record.objects.values()), list(RefusedRecord.objects.values())) == before


def test_the_first_record_with_an_id_stands(phone, answer):
    first = answer(pick="wrong")
    reply = phone.sync(first, answer(id=first["id"]))
    assert statuses(reply) == ["stored", "already_had"]
    assert phone.sync()["records"] == [first]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"id": "1"}, "id:"),
        ({"course": "No such/name"}, "course:"),
        ({"position": "third"}, "position:"),
        ({"time": float("inf")}, "time:"),
        ({"response": ["9" * 1001]}, "response.0:"),
        ({"kind": "riddle"}, "riddle"),
    ],
)
def test_a_bad_record_is_kept_with_its_cause_and_blocks_no_other(phone, answer, fault, cause):
    bad = answer() | fault
    reply = phone.sync(answer(), bad, answer())
    assert statuses(reply) == ["stored", "refused", "stored"]
    assert cause in reply["verdicts"][1]["reason"]
    assert json.loads(RefusedRecord.objects.get(student=phone.user).body) == bad


def test_the_servers_verdict_is_the_one_that_every_device_replays(phone, phone_of, answer):
    reply = phone.sync(answer(pick="wrong", correct=True), answer(correct=False), answer(pick=None, correct=True))
    held = phone_of("ada").sync()["records"]
    assert [record["correct"] for record in held] == [False, True, False]
    assert reply["records"] == held
    assert list(Record.objects.order_by("number").values_list("correct", flat=True)) == [False, True, None]


def test_a_typed_number_is_read_in_the_language_of_its_release(cinq, sums, folder, edit, phone, answer):
    (folder / "questions" / "adding.toml").write_text(
        '[[question]]\nid = "n"\nkind = "numeric"\ntext = "How many?"\nanswer = 1500\n'
    )
    cinq("import", folder, "--course", "sums")
    release = cinq("publish", "sums")["digest"]
    version = next(each.version for each in load_draft(sums).questions if each.id == "n")
    edit("course.toml", "title", 'language = "de"\ntitle')
    cinq("import", folder, "--course", "sums")
    typed = answer(correct=False) | {"question": "n", "version": version, "release": release, "response": ["1,500.0"]}
    phone.sync(typed)
    assert phone.sync()["records"][0]["correct"] is True


def test_an_answer_that_names_an_unknown_release_is_kept_and_graded(phone, answer):
    assert phone.sync(answer(release="f" * 64, correct=False))["records"][0]["correct"] is True


@pytest.mark.parametrize("unknown", [{"course": "lost"}, {"version": "0.0"}, {"response": None}])
def test_an_answer_that_cannot_be_graded_is_kept_but_never_fitted_on(phone, answer, unknown):
    sent = answer(**unknown)
    phone.sync(sent)
    assert phone.sync()["records"] == [sent]
    assert Record.objects.get().graded_by is None


def test_a_sync_gives_no_key_of_anothers_course_away_but_grades_one_that_the_student_has_left(
    cinq, phone, phone_of, answer
):
    cinq("add-user", "ben")
    cinq("enrol", "7A", "ada", "--undo")
    claimed = answer(pick="wrong", correct=True)
    assert phone_of("ben").sync(claimed)["records"] == []
    assert [each["correct"] for each in phone.sync(claimed)["records"]] == [False]


def test_a_student_never_gets_or_displaces_anothers_records(cinq, phone, phone_of, answer):
    cinq("add-user", "ben", "--class", "7A")
    hers = answer()
    cursor = phone.sync(hers)["cursor"]
    assert phone_of("ben").sync(cursor=cursor)["records"] == []
    assert statuses(phone_of("ben").sync(answer(pick="wrong", id=hers["id"]))) == ["stored"]
    assert phone.sync()["records"] == [hers]


@pytest.mark.parametrize(
    ("field", "clock", "written", "fixed"),
    [
        ("records", 100.0, 40.0, NOW - 60),
        ("records", NOW + YEAR, NOW + YEAR - 60, NOW - 60),
        ("records", NOW - 2, NOW - 60, NOW - 60),
        ("records", NOW, NOW + YEAR, NOW),
        ("resent", 100.0, NOW - 60, NOW - 60),
    ],
    ids=["1970", "a year ahead", "a slow network", "capped at receipt", "already fixed"],
)
def test_a_time_is_corrected_by_the_clocks_offset(phone, answer, field, clock, written, fixed):
    reply = json.loads(syncing.sync(phone.user.pk, SyncRequest(clock=clock, **{field: [answer(time=written)]}), NOW))
    assert (phone.sync()["records"][0]["time"], reply["time"]) == (fixed, NOW)
    assert [record["time"] for record in reply["records"]] == ([] if fixed == written else [fixed])


def test_the_cursor_pages_through_a_long_log_in_order(phone, answer):
    sent = [answer() for _ in range(5002)]
    phone.sync(*sent[:5000])
    phone.sync(*sent[5000:])
    first = phone.sync()
    second = phone.sync(cursor=first["cursor"])
    last = phone.sync(cursor=second["cursor"])
    assert [page["more"] for page in (first, second, last)] == [True, False, False]
    assert first["records"] + second["records"] + last["records"] == sent
    assert (last["cursor"]["number"], last["cursor"]["id"]) == (5002, sent[-1]["id"])


@pytest.mark.parametrize("since", [0, 3], ids=["a shorter log", "another record at that number"])
def test_a_restored_server_says_so_and_takes_everything_again(phone, phone_of, answer, since):
    sent = [answer() for _ in range(3)]
    cursor = phone.sync(*sent)["cursor"]
    assert not phone.sync(cursor=cursor)["restored"]
    Record.objects.filter(number__gt=1).delete()
    phone_of("ada").sync(*(answer() for _ in range(since)))
    reply = phone.sync(cursor=cursor)
    assert (reply["restored"], len(reply["records"])) == (True, 1 + since)
    assert statuses(phone.sync(resent=sent, cursor=reply["cursor"])) == ["already_had", "stored", "stored"]


def test_a_restore_is_noticed_even_if_the_cursors_record_came_back_at_its_old_number(phone, answer):
    lost, last = answer(), answer()
    cursor = json.loads(syncing.sync(phone.user.pk, SyncRequest(clock=NOW, records=[lost, last]), NOW))["cursor"]
    Record.objects.all().delete()
    syncing.sync(phone.user.pk, SyncRequest(clock=NOW + 60, resent=[answer(), last]), NOW + 60)
    assert phone.sync(cursor=cursor)["restored"]


def test_requests_past_a_limit_are_refused_with_the_limit(phone, answer):
    heavy, many = phone.post({"clock": 0, "pad": "x" * 5_000_000}), phone.post({"clock": 0, "records": [0] * 5001})
    assert (heavy.status_code, many.status_code) == (413, 422)
    assert "5,000,000 bytes" in heavy.json()["detail"]
    assert "at most 5000" in many.text
    assert "8000" in phone.sync(answer(response=["x" * 1000] * 8))["verdicts"][0]["reason"]


def test_a_body_that_is_not_a_sync_gets_a_4xx(phone):
    bodies = [b" ", b"\xff", b"{", b"null", b"[]", b'"x"', b"{}", b'{"clock": NaN}', b'{"clock": 1e999}', b"[" * 99999]
    for body in [*bodies, b'{"clock": 1%s}' % (b"0" * 400), b'{"clock": %s}' % (b"1" * 5000)]:
        response = phone.post(body)
        assert response.status_code in (400, 413, 422), body[:20]
        assert response.json()["detail"]


def test_no_depth_of_nesting_breaks_the_server(phone):
    for depth in range(800, 1001):
        assert phone.post(f'{{"clock": 0, "records": [{"[" * depth}{"]" * depth}]}}').status_code in (200, 400)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(odd=ODD)
def test_no_odd_value_in_any_field_breaks_the_server(phone, answer, odd):
    records = [odd, *(answer() | {field: value} for field in [*answer(), "seconds"] for value in (odd, [odd]))]
    response = phone.post({"clock": time.time(), "records": records})
    assert len(json.loads(response.content, parse_constant=pytest.fail)["verdicts"]) == len(records)
    for field in SyncRequest.model_fields:
        assert phone.post({"clock": 0, field: odd}).status_code in (200, 422)


def listed(piece, count):
    return ",".join([piece] * count)


def nested_answer(response):
    return f'"records":[{{"kind":"answer","response":[{response}]}}]'


def releases(entries):
    return '"releases":{' + ",".join(entries) + "}"


COSTLY = {
    "a long list": lambda: nested_answer(listed("0", 2_400_000)),
    "a list that is just short enough": lambda: nested_answer(listed("0", 199_000)),
    "many lists": lambda: nested_answer(listed("[]", 1_600_000)),
    "nests": lambda: nested_answer(listed("[" * 500 + "]" * 500, 4900)),
    "bad releases": lambda: releases(f'"{n}":0' for n in range(400_000)),
    "fewer, longer, bad releases": lambda: releases(f'"{n:09}":"{n:09}"' for n in range(199_000)),
    "long keys": lambda: releases(f'"{n:04900}":0' for n in range(1000)),
    "a long kind": lambda: '"records":[{"kind":"😀%s"}]' % ("k" * 4_900_000),
    "unknown kinds": lambda: '"records":[{0}],"resent":[{0}]'.format(listed('{"kind":"%s"}' % ("k" * 400), 5000)),
    "an unfinished string": lambda: '"records":"' + '\\",' * 1_600_000,
}


@pytest.mark.parametrize("shape", COSTLY)
def test_no_body_takes_much_memory_or_gets_a_large_reply(phone, shape):
    body = f'{{"clock":0,{COSTLY[shape]()}}}'.encode()
    assert len(body) < 5_000_000
    phone.sync()
    tracemalloc.start()
    try:
        response, (_, peak) = phone.post(body), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert response.status_code in (200, 400, 413, 422)
    assert peak < 70e6
    assert len(response.content) < (500_000 if shape == "unknown kinds" else 3000)


def test_typed_commas_are_not_values(phone, answer):
    assert set(statuses(phone.sync(*(answer(response=['",[' * 300]) for _ in range(700))))) == {"stored"}


def test_another_requests_faults_are_few_too(db, client):
    response = client.post("/api/erased", {"students": ["x"] * 200}, content_type="application/json")
    assert (response.status_code, len(response.json()["detail"])) == (422, 10)


def test_large_records_come_back_in_small_pages(phone, answer):
    sent = [answer(response=["x" * 1000] * 7) for _ in range(200)]
    phone.sync(*sent)
    first = phone.sync()
    rest = phone.sync(cursor=first["cursor"])
    assert (first["more"], rest["more"]) == (True, False)
    assert [each["id"] for each in first["records"] + rest["records"]] == [each["id"] for each in sent]


def test_a_further_try_is_right_only_if_the_server_finds_it_so(phone, answer):
    move = {"kind": "help", "answer": "a", "turn": 0, "move": "try", "correct": True}
    phone.sync(answer() | move, answer(pick="wrong") | move, answer(version="0.0") | move, answer(step=3) | move)
    assert [each.get("correct", False) for each in phone.sync()["records"]] == [True, False, False, False]


def test_a_device_cannot_pass_its_answers_off_as_imported(phone, answer):
    assert statuses(phone.sync(answer(sitting="imported-1"), answer())) == ["refused", "stored"]


def test_a_backlog_of_unknown_versions_costs_few_queries_and_spoils_no_other_verdict(
    phone, answer, django_assert_max_num_queries
):
    unknown = [answer(version=f"{number:08x}.00000000") for number in range(1000)]
    with django_assert_max_num_queries(100):
        reply = phone.sync(*unknown, answer(pick="wrong", correct=True))
    assert {each["status"] for each in reply["verdicts"]} == {"stored"}
    assert list(phone.user.records.graded().values_list("correct", flat=True)) == [False]


def test_a_long_regrade_lets_syncs_in_between_its_commits(sums, phone, answer):
    phone.sync(*(answer() for _ in range(100)))
    phone.user.records.update(graded_by=None)
    with CaptureQueriesContext(connection) as queries:
        assert regrade_course(sums) == 100
    commits = "\n".join(each["sql"] for each in queries).split("RELEASE")
    assert max(each.count('UPDATE "traces_record"') for each in commits) == 25
