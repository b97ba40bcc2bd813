"""What the statements endpoint and a file take in, and what they refuse."""

import json
import time
from uuid import uuid4

import pytest
from django.test import Client

from server.integrations.incoming import files, receiving, sources
from server.integrations.incoming.models import Activity, Actor, Source, Statement
from server.integrations.xapi.reading import statements
from server.integrations.xapi.statements import Scope
from tests.other_tools import h5p, headers, moodle_attempt, verb, voiding, without


def verdicts():
    return list(Statement.objects.standing().order_by("pk").values_list("correct", flat=True))


def test_only_answers_are_kept_of_h5p_and_moodle_and_nothing_that_was_typed(tool):
    half_marks = h5p(2, result={"score": {"raw": 1, "max": 2}})
    group = h5p(4, actor={"objectType": "Group", "member": [h5p()["actor"]]})
    sent = [h5p(1), half_marks, h5p(3, verb=verb("attempted"), who="tom"), group, *moodle_attempt(False, True)]
    ids = tool.send(*sent)
    assert (ids[:4], len(set(ids))) == ([each["id"] for each in sent[:4]], 7)
    assert verdicts() == [True, False, False, True]
    assert set(Actor.objects.values_list("name", "login")) == {("Ada L.", "ada@example.org"), ("Ada", "7")}
    assert {"What is 1 < 9?", "Sum 0"} < set(Activity.objects.values_list("title", flat=True))
    assert Activity.objects.get(title="Sum 0").within == "Friday’s quiz"
    assert "secret" not in str([list(each.objects.values()) for each in (Statement, Activity, Actor)])


def test_a_repeat_changes_nothing_and_other_content_under_its_id_undoes_the_batch(tool):
    first, attempt = h5p(), moodle_attempt(True)
    ids = tool.send(first, *attempt)
    rewritten = first | {"stored": first["timestamp"], "version": "1.0.0", "verb": {"id": first["verb"]["id"]}}
    assert tool.send(rewritten, *attempt) == ids
    assert tool.request([h5p(1), h5p(right=False, id=first["id"])]).status_code == 409
    assert tool.request([twice := h5p(1), twice]).status_code == 400
    assert verdicts() == [True, True]
    for _each_try in range(2):  # as H5P itself gives them
        tool.send(without(h5p(right=False), "id", "timestamp"))
    assert verdicts() == [True, True, False, False]


def test_put_stores_one_statement_under_the_id_in_its_address(tool):
    id = str(uuid4())
    sent = [without(h5p(), "id"), h5p(id=id), h5p(id=id, right=False), h5p(), [h5p(id=id)]]
    assert [tool.request(each, "put", f"?statementId={id}").status_code for each in sent] == [204, 204, 409, 400, 400]
    assert (tool.request(h5p(), "put").status_code, str(Statement.objects.get().uid)) == (400, id)


def test_what_is_not_xapi_is_refused_with_a_reason_and_the_version(tool):
    bad = [
        b"{",
        b"[" * 5000,
        b'"\\ud800"',
        [7],
        h5p() | {"id": "7"},
        h5p() | {"actor": {"name": "Ada"}},
        h5p() | {"object": {}},
        h5p() | {"timestamp": "yesterday"},
        h5p() | {"result": {"success": "no"}},
        h5p() | {"verb": verb("voided")},
    ]
    replies = [tool.request(each) for each in bad]
    replies += [tool.request(h5p(), **{"X-Experience-API-Version": each}) for each in ("", "0.95", "1.1.0", "2.0.0")]
    replies += [Client().post("/xapi/statements", {"content": "{}"}, headers=tool.headers)]
    assert {(each.status_code, each["X-Experience-API-Version"]) for each in replies} == {(400, "1.0.3")}
    assert replies[4].json()["detail"].startswith("Statement 1, id: ")
    assert not Statement.objects.exists()
    odd = h5p(ago=-1e6) | {"actor": {"name": "A\0" * 999, "account": {"homePage": "\0", "name": 7}}}
    assert tool.request(odd, **{"X-Experience-API-Version": "1.0"}).status_code == 200
    assert Statement.objects.get().time <= time.time()
    assert Client().get("/xapi/about").json() == {"version": ["1.0.3"]}


def test_a_secret_only_writes_and_only_until_it_is_replaced_or_revoked(tool):
    source = Source.objects.get()
    assert Client().get("/xapi/statements", headers=tool.headers).status_code == 403
    renewed = headers(source.key, sources.issue_secret(source))
    assert [tool.request(h5p(), **each).status_code for each in (tool.headers, renewed)] == [401, 200]
    sources.revoke(source)
    wrong = renewed, headers(source.key, ""), headers("\0", ""), {"Authorization": "Basic é"}, {"Authorization": ""}
    assert {tool.request(h5p(), **each).status_code for each in wrong} == {401}


def test_only_the_site_that_an_admin_named_may_send_from_a_browser(tool, tool_named):
    site, other = "https://h5p.example.org", tool_named("Moodle")

    def allowed():
        return Client().options("/xapi/statements", headers={"Origin": site}).get("Access-Control-Allow-Origin")

    assert allowed() is None
    Source.objects.filter(name="H5P").update(origin=site)
    assert (allowed(), [each.request(h5p(), Origin=site).status_code for each in (tool, other)]) == (site, [200, 403])


def test_a_request_and_a_sources_day_are_bounded(tool, tool_named, monkeypatch):
    assert tool.request([{}] * 1001).status_code == 413
    assert tool.request(b" " * 2_000_001).json()["detail"].startswith("This request may hold at most 2,000,000 bytes")
    monkeypatch.setattr(receiving, "MOST_A_DAY", 3)
    tool.send(*(earlier := [h5p(), h5p()]))
    refused = tool.request([h5p(), h5p()])
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 86_400, len(verdicts())) == (429, True, 2)
    tool.send(*earlier, h5p())
    tool_named("Moodle").send(h5p())
    tomorrow = time.time() + 86_400
    monkeypatch.setattr("time.time", lambda: tomorrow)
    tool.send(h5p(), h5p())


def test_cinqs_own_statements_are_ignored_when_they_come_back(tool, phone, answer):
    phone.sync(answer(time=time.time()))
    assert len(tool.send(*statements(Scope()))) == 1
    assert not Statement.objects.exists()


@pytest.mark.parametrize(
    "written",
    [
        lambda said: "\ufeff" + json.dumps(said, indent=2),
        lambda said: json.dumps({"statements": said, "more": ""}),
        lambda said: "\r\n".join(json.dumps({"statement": each}) for each in said) + "\n\n",
    ],
    ids=["list", "reply", "lines"],
)
def test_a_file_loaded_twice_counts_once(cinq, tmp_path, written):
    undated, taken_back = without(h5p(), "id", "timestamp"), h5p(1)
    said = [undated, undated, *moodle_attempt(False), voiding(taken_back), taken_back]
    (path := tmp_path / "statements").write_text(written(said))
    first, second = (cinq("import-statements", path, "--source", name) for name in ("H5P", "h5p"))
    assert (first["answers"], first["waiting"], second["repeats"], verdicts()) == (4, 3, 6, [True, True, False])


def test_a_files_bad_lines_are_named_and_hold_up_no_other(cinq, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_JSON", 2000)
    (path := tmp_path / "statements").write_text("student,item\nada,1")
    assert "not JSON" in cinq.refusal("import-statements", path, "--source", "H5P")
    path.write_text(json.dumps([h5p()] * 9))
    assert "one statement to a line" in cinq.refusal("import-statements", path, "--source", "H5P")
    assert not Source.objects.exists()
    first = h5p()
    lines = [json.dumps(first), "{oops", "{}", json.dumps(h5p(right=False, id=first["id"])), json.dumps(h5p(1))]
    path.write_text("\n".join(lines))
    done = cinq("import-statements", path, "--source", "H5P")
    assert (done["answers"], done["conflicts"], [each[:7] for each in done["faults"]]) == (2, 1, ["Line 2:", "Line 3:"])
