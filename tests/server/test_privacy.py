"""Export, erasure and retention, on the server."""

import gzip
import json
import time
from datetime import UTC, datetime
from uuid import UUID

import numpy as np
import pytest

from notions.learner.assignment import Kind
from notions.learner.records import new_id
from server.accounts import ledger
from server.accounts.models import User
from server.assignments.setting import Terms
from server.fitting.evidence import load_evidence
from server.insights.outcomes.models import Contact
from server.releases.models import live_release
from server.sittings.models import Opening
from server.traces.models import Record, RefusedRecord
from tests.assigning import set_assignment

DAY = 86_400
YEAR = 365 * DAY


@pytest.fixture
def years_pass(monkeypatch):
    """For the sweep, which reads the clock itself."""
    now = time.time()
    return lambda years: monkeypatch.setattr("time.time", lambda: now + years * YEAR)


@pytest.fixture
def import_rows(cinq, sums, tmp_path):
    def run(*rows, columns="student,item,correct"):
        (tmp_path / "answers.csv").write_text("\n".join([columns, *rows]))
        return cinq("import-answers", tmp_path / "answers.csv", "--course", "sums")

    return run


def enrolled_since(years):
    User.objects.update(created=datetime.fromtimestamp(time.time() - years * YEAR, UTC))


def held():
    return set(Record.objects.filter(kind="answer").values_list("uid", flat=True))


def test_an_export_has_all_of_one_students_data_in_words_and_no_secret(cinq, phone, phone_of, answer, tmp_path):
    cinq("add-user", "ben", "--class", "7A")
    own, other = answer(pick="wrong"), answer()
    phone.sync(own, {"kind": "scribble"})
    phone_of("ben").sync(other)

    assert cinq.run("export-student", "ADA", "--out", tmp_path / "ada.json").exit_code == 0
    text = (tmp_path / "ada.json").read_text()
    data = json.loads(text)
    (record,) = data["records"]
    assert (record["question_text"], record["response_text"]) == ("Question adding-0?", ["wrong"])
    assert (record["id"], record["time"]) == (own["id"], "2023-11-14T22:13:20.000+00:00")
    assert data["classes"] == [{"name": "7A", "grade": 7}]
    assert (len(data["devices"]), "scribble" in data["refused_records"][0]["body"]) == (1, True)
    assert not any(each in text for each in (other["id"], phone.user.password, phone.user.devices.get().token_hash))
    assert (tmp_path / "ada.json").stat().st_mode & 0o077 == 0
    assert cinq("export-student", "ada") == data


def test_every_table_that_names_a_user_is_exported_or_is_for_staff():
    exported = {"classes", "past_courses", "devices", "reset_code", "pairing_code", "records", "refused_records"}
    exported |= {"chosen_for", "extra_times", "contacts", "openings", "reportcards", "identities", "lms_scores"}
    exported |= {
        "statement_cursor",
        "refused_statements",
        "forecasts",
        "planorders",
        "imported_as",
        "stays",
        "reopenings",
        "provider_links",
        "daily_intake",
        "outside_actors",
    }
    replayed, staff = (
        {"snapshots", "timelines", "lms_bookmarks"},
        {"edited_courses", "tutored_courses", "judgements", "actions"},
    )  # a snapshot is made of the records alone
    assert {relation.name for relation in User._meta.related_objects} == exported | replayed | staff


def test_erasing_asks_first_and_is_for_students_alone(cinq, phone, answer):
    phone.sync(answer())
    cinq("add-user", "head", "--role", "admin")
    assert "staff" in cinq.refusal("erase-student", "head", "--yes")
    assert cinq.run("erase-student", "ada", input="n\n").exit_code == 1
    assert len(held()) == 1
    assert cinq.run("erase-student", "ada", input="y\n").exit_code == 0
    assert (held(), list(User.objects.values_list("username", flat=True))) == (set(), ["head"])


def test_a_late_upload_revives_nobody_even_when_the_username_is_used_again(cinq, phone, phone_of, answer):
    cinq("erase-student", "ada", "--yes")
    cinq("add-user", "ada", "--class", "7A")
    reply = phone.post({"clock": time.time(), "records": [answer()]})
    assert (reply.status_code, reply.json()["erased"]) == (410, phone.user.public_id.hex)
    assert held() == set()
    assert phone_of("ada").sync(answer())["verdicts"][0]["status"] == "stored"


def test_importing_again_revives_neither_an_imported_student_nor_an_enrolled_one(cinq, import_rows, client):
    rows = "ada,adding-0,1", "S1,adding-0,1", "s2,adding-0,0"
    import_rows(*rows)
    guessable = User.objects.get(username="sums/s1").public_id.hex
    cinq("erase-student", "ada", "--yes")
    cinq("erase-student", "sums/s1", "--yes")

    report = import_rows(*rows, "s1,adding-1,1")
    assert (report["added"], report["students"], report["erased"]) == (0, 1, 2)
    assert list(User.objects.values_list("username", flat=True)) == ["sums/s2"]
    assert client.post("/api/erased", {"students": [guessable]}, "application/json").json() == {"erased": []}


def test_erasing_points_out_an_imported_account_of_the_same_name(cinq, import_rows):
    import_rows("ben,adding-0,1")
    cinq("add-user", "ben")
    assert cinq("erase-student", "ben", "--yes")["namesakes"] == ["sums/ben"]


def test_an_answer_counts_from_its_time_but_from_receipt_if_the_clock_was_wrong(cinq, phone, answer, years_pass):
    enrolled_since(2.5)
    old, wrong_clock, recent = (answer(time=time.time() - years * YEAR) for years in (2, 2.9, 0))
    phone.sync(old, wrong_clock, recent, epoch := answer(time=0))

    years_pass(0.99)
    assert cinq("expire", "--trust-clock")["records"] == 0
    years_pass(1.01)
    assert cinq("expire", "--trust-clock")["records"] == 1
    assert held() == {wrong_clock["id"], recent["id"], epoch["id"]}
    years_pass(3.01)
    assert (cinq("expire", "--trust-clock")["records"], cinq("expire", "--trust-clock")["records"]) == (3, 0)


def test_imported_answers_count_from_their_import_and_stay_expired(cinq, import_rows, years_pass, settings):
    enrolled_since(10)
    rows, columns = [f"ada,adding-0,1,{time.time() - 5 * YEAR:.0f}"], "student,item,correct,timestamp"
    import_rows(*rows, columns=columns)
    years_pass(2)
    assert cinq("expire", "--trust-clock")["records"] == 0
    settings.RETENTION_DAYS = 365
    assert cinq("expire", "--trust-clock")["records"] == 1
    assert (import_rows(*rows, columns=columns)["added"], held()) == (0, set())


def test_what_has_expired_is_in_no_reply_and_no_fit_and_cannot_be_sent_back(cinq, sums, phone, answer, years_pass):
    sent, refused = answer(), answer(position="first")
    cursor = phone.sync(sent, refused)["cursor"]
    years_pass(3.01)
    assert cinq("expire", "--trust-clock")["refused"] == 1

    reply = phone.sync(cursor=cursor, resent=[sent])
    assert (reply["restored"], reply["verdicts"][0]["status"]) == (False, "already_had")
    assert [(each["kind"], each["ids"]) for each in reply["records"]] == [("expiry", [sent["id"], refused["id"]])]
    assert phone.sync()["records"] == reply["records"]
    assert len(load_evidence("sums", live_release(sums).open().outline).answers) == 0
    assert "adding" not in str(list(Record.objects.values()))
    assert not RefusedRecord.objects.exists()


def test_what_is_held_of_a_student_who_never_answered_expires_too(cinq, sums, phone_of, years_pass):
    for name in ("ben", "cleo"):
        cinq("add-user", name, "--class", "7A")
    terms = Terms(chapters=["adding"], classes=list(sums.classes.all()), opens=0, chosen=[phone_of("ada").user.pk])
    set_assignment(sums, Kind.TEST, terms)
    phone_of("ada").sync()
    phone_of("ben").sync({"kind": "scribble"})
    began = {"course": "sums", "grade": 7, "started": time.time(), "number": 0, "running_test": False}
    phone_of("cleo").user.openings.create(id="a" * 32, **began)

    def counts():
        cinq("expire", "--trust-clock")
        return [model.objects.count() for model in (Contact, RefusedRecord, Opening)]

    years_pass(2.99)
    assert counts() == [1, 1, 1]
    years_pass(3.01)
    assert counts() == [0, 0, 0]


def test_what_is_already_too_old_when_it_arrives_is_not_kept(phone, answer):
    enrolled_since(5)
    long_ago = time.time() - 4 * YEAR
    stale, imported, fresh = answer(time=long_ago), answer(time=0, sitting=f"imported-{long_ago:.0f}"), answer()
    imported["response"] = None
    fresh["time"] = time.time()
    (notice,) = phone.sync(fresh, resent=[stale, imported])["records"]
    assert (set(notice["ids"]), held()) == ({stale["id"], imported["id"]}, {fresh["id"]})


def test_a_release_holds_nothing_on_any_person_nor_counts_that_single_one_out(cinq, sums, phone, answer, import_rows):
    rng = np.random.default_rng(0)
    right = rng.random((60, 12)) < 1 / (1 + np.exp(np.array([2.0, 0.0, -2.0] * 4) - rng.normal(size=(60, 1))))
    rows = [f"simulated-{who},adding-{item},{int(each)}" for (who, item), each in np.ndenumerate(right)]
    import_rows(*rows, *(f"simulated-{who},squares-0,0" for who in range(4)))  # the only grade 8 question answered
    phone.sync(sent := answer(sitting="a-private-sitting"))
    before = live_release(sums).open().tuning.parameters
    assert cinq("refit", "sums")["outcome"] == "better"
    cinq("publish", "sums")

    release = live_release(sums).open()
    parts = [phone.part("sums", digest).getvalue() for digest in release.digests]
    text = b"".join(gzip.decompress(part) if part.startswith(b"\x1f\x8b") else part for part in parts)
    ids = [form for user in User.objects.all() for form in (user.public_id.hex, str(user.public_id))]
    assert b"adding-0" in text
    assert [
        each for each in ("simulated-", '"ada"', "7A", sent["id"], sent["sitting"], *ids) if each.encode() in text
    ] == []
    after = release.tuning.parameters
    place = [item.partition("@")[0] for item in after.items].index("squares-0")
    assert (after.answered[place], after.right[place], after.a[place]) == (0, 0, before.a[place])
    assert max(after.answered) > 30
    assert after.grade_means[7] - after.grade_means[6] == pytest.approx(0.4, abs=0.002)  # ada alone is in grade 7


def test_the_list_of_the_erased_shows_no_id_even_if_an_earlier_version_began_it(cinq, phone, import_rows, tmp_path):
    import_rows("s1,adding-0,1")
    folder, earlier, token = tmp_path / "files" / ledger.FOLDER, new_id(), "c" * 64
    ids = [earlier, *(user.public_id.hex for user in User.objects.all())]
    secrets = [*ids, token, phone.user.devices.get().token_hash]
    for name, text in (f"students/{earlier}", ""), (f"tokens/{token}", earlier):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text(text)
    assert (ledger.is_erased(UUID(earlier)), ledger.erased_holder(token)) == (True, earlier)
    for username in "ada", "sums/s1":
        cinq("erase-student", username, "--yes")
    cinq("expire")

    held = "".join(f"{path} {path.read_text()}" for path in folder.rglob("*") if path.is_file())
    assert [each for each in secrets if each in held] == []
    assert all(ledger.is_erased(UUID(id)) and UUID(id) in ledger.erased_students() for id in ids)
    assert (ledger.erased_holder(token), ledger.is_erased(UUID(new_id()))) == (earlier, False)
