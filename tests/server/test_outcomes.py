"""The pages of an assignment's results."""

import csv
import io
import time
from dataclasses import replace
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notions.formats.folder.escaping import unguarded
from notions.learner.records import new_id
from server.accounts.models import Origin, User
from server.accounts.people import student_without_sign_in
from server.assignments.models import Assignment
from server.classes import editing
from server.classes.enrolment import add_class, enrol, find_class, take_out
from server.courses.stored import draft_question
from server.insights.outcomes.models import Contact
from server.insights.outcomes.progress import progress_of
from server.insights.outcomes.sittings import answers_in, sittings_of
from server.integrations.lms.services.grade_changes import mark_of_test
from server.integrations.xapi.reading import statements
from server.integrations.xapi.statements import Scope
from server.lifecycle.privacy.export import export
from server.traces.regrade_orders import order_regrade
from server.traces.regrading import graded_records_of, regrade_course
from server.web.tutor.access import address
from tests.answering import move_key

NOW = time.time()
HOUR = 3600


@pytest.fixture
def read(cinq, sums, client):
    cinq("add-user", "tess", "--role", "tutor", "--class", "7A")
    client.force_login(User.objects.get(username="tess"))
    school_class = find_class("7A")

    def get(page, assignment, headers=None, **query):
        return client.get(address(school_class, page, assignment=assignment.id, **query), headers=headers)

    return get


@pytest.fixture
def table(read):
    def columns(page, assignment, *names):
        rows = csv.DictReader(read(page, assignment, csv=1).content.decode("utf-8-sig").splitlines())
        return [tuple(row[name] for name in names) for row in rows]

    return columns


@pytest.fixture
def assign(sums):
    def create(to=None, **fields):
        usual = {"kind": "test", "title": "Test", "chapters": ["adding", "times"], "opens": NOW - 9 * HOUR}
        assignment = Assignment.objects.create(course=sums, **usual | fields)
        assignment.classes.add(to or find_class("7A"))
        return assignment

    return create


@pytest.fixture
def student(sums, phone_of):
    def add(username, name=""):
        user = student_without_sign_in(username, name or username, Origin.SIMULATED)
        user.save()
        enrol(find_class("7A"), user)
        return phone_of(username)

    return add


@pytest.fixture
def sitting(answer):
    """Call it with {question: pick} for a finished sitting's records."""

    def build(picks, ago=HOUR, test=None, **end):
        shared = {"sitting": new_id(), "time": NOW - ago} | ({"purpose": "test", "assignment": test.id} if test else {})
        answers = [answer(*pair, position=position, **shared) for position, pair in enumerate(picks.items())]
        score = {"right": sum(each["correct"] for each in answers), "asked": len(answers)}
        return [*answers, {"kind": "sitting_end", "id": new_id(), "course": "sums"} | score | shared | end]

    return build


def picks(numbers, pick, chapter="adding"):
    return {f"{chapter}-{number}": pick for number in numbers}


def test_extra_time_moves_one_students_close(assign, student, phone, sitting, table):
    ben, test = student("ben"), assign(closes=NOW - HOUR - 600)
    test.extra_times.create(student=ben.user, minutes=15)
    for each in (phone, ben):
        each.sync(*sitting(picks([0], "right"), test=test))
    assert table("progress", test, "username", "state") == [("ada", "Done late"), ("ben", "Done")]


def test_a_student_who_leaves_keeps_their_results_there_and_the_class_sees_none_of_their_later_work(
    assign, phone, sitting, table, monkeypatch
):
    earlier, later = (assign(created=NOW - 9 * HOUR) for _ in range(2))
    homework = assign(created=NOW - 9 * HOUR, kind="chapters", chapters=["adding"])
    phone.sync(*sitting(picks([0], "right"), 3 * HOUR, earlier))
    with monkeypatch.context() as then:
        then.setattr(time, "time", lambda: NOW - 2 * HOUR)
        take_out(find_class("7A"), phone.user)
    phone.sync(*sitting(picks([1], "right"), test=later), *sitting(picks([2], "right"), chapter="adding"))
    rows = [table("progress", each, "state", "right") for each in (earlier, later, homework)]
    assert rows == [[("Done", "1")], [("Left the class", "")], [("Left the class", "")]]


def test_the_same_score_on_harder_questions_is_a_higher_level(assign, student, phone, sitting, table):
    test = assign()
    phone.sync(*sitting(picks([0, 3, 6], "right") | picks([9], "wrong"), test=test))  # all labelled easy
    student("ben").sync(*sitting(picks([2, 5, 8], "right") | picks([11], "wrong"), test=test))  # all hard
    (ada, easy), (ben, hard) = table("progress", test, "right", "level")
    assert ada == ben == "3"
    assert int(easy) + 15 < int(hard)


def test_a_test_whose_time_ran_out_before_any_answer_is_done(assign, phone, sitting, table, read):
    test = assign()
    phone.sync(*sitting({}, test=test, asked=10, unanswered=10))
    assert table("progress", test, "state", "right", "answered", "asked", "level") == [("Done", "0", "0", "10", "")]
    assert "out of time" in read("progress", test).text


def test_a_chapter_counts_by_its_first_quiz_since_the_opening(assign, phone, sitting, table):
    homework = assign(kind="chapters", closes=NOW - 2 * HOUR)
    for hours, right in ((10, 3), (4, 2), (5, 1)):
        phone.sync(*sitting(picks(range(3), "wrong") | picks(range(right), "right"), hours * HOUR, chapter="adding"))
    columns = ("state", "chapter", "right", "late")
    assert table("progress", homework, *columns) == [("Begun", "Adding", "1", ""), ("Begun", "Times tables", "", "")]
    phone.sync(*sitting(picks([0], "right", "times"), chapter="times"))
    assert table("progress", homework, *columns)[1] == ("Done late", "Times tables", "1", "late")


def test_scores_follow_a_regrade(cinq, sums, folder, assign, phone, sitting, table):
    test, homework = assign(), assign(kind="chapters", chapters=["adding"])
    phone.sync(*sitting(picks([0], "wrong"), test=test), *sitting(picks([0], "wrong"), chapter="adding"))
    assert table("progress", test, "right") == table("progress", homework, "right") == [("0",)]
    old = draft_question(sums, "adding-0")
    move_key(folder, "wrong")
    cinq("import", folder, "--course", "sums")
    order_regrade(sums, old.id, old.item, draft_question(sums, old.id).item, "Expert")
    cinq("publish", "sums")
    regrade_course(sums)
    assert table("progress", test, "right") == table("progress", homework, "right") == [("1",)]


def test_a_poll_brings_the_table_only_when_it_has_changed(assign, phone, sitting, read):
    test = assign()
    headers = {"HX-Request": "true", "Cinq-Stamp": read("progress", test).context["stamp"]}
    assert read("progress", test, headers).status_code == 204
    phone.sync(*sitting(picks([0, 1], "right"), test=test)[:1])
    part = read("progress", test, headers).text
    assert ("Begun" in part, "<html" in part) == (True, False)


def test_a_state_shows_only_its_students_and_names_stay_text(assign, student, phone, read, table):
    test = assign()
    student("ben", "=1+<b>")
    phone.sync()
    page = read("progress", test, state="unheard").text
    assert ("=1+&lt;b&gt;" in page, "<bdi>ada" in page) == (True, False)
    assert ("'=1+<b>",) in table("progress", test, "name")


def test_another_class_is_out_of_reach_even_in_a_shared_test(cinq, sums, assign, phone_of, sitting, read, table):
    other = add_class("7B", 7, [sums])
    cinq("add-user", "zed", "--class", "7B")
    theirs, shared = assign(other), assign()
    shared.classes.add(other)
    phone_of("zed").sync(*sitting(picks([0], "right"), test=shared))
    assert table("progress", shared, "username", "right") == [("ada", "")]
    for page in ("progress", "gain"):
        assert read(page, theirs).status_code == read(page, Assignment(id="\0")).status_code == 404


def test_a_sync_writes_only_when_an_assignment_is_new_or_has_opened_or_closed(assign, phone):
    test = assign()
    phone.sync()
    first = Contact.objects.get().time
    phone.sync()
    assert Contact.objects.get().time == first
    test.closes = first
    test.save()
    phone.sync()
    assert Contact.objects.get().time > first
    assert [each["title"] for each in export(phone.user)["assignments_received"]] == ["Test"]


def test_gain_is_told_for_the_notion_that_rose_from_either_test(assign, student, sitting, table):
    pre = assign()
    post, steady = assign(follows=pre), ("right", "wrong")
    for number in range(16):
        before = picks([0, 1, 2], "wrong") | picks([0, 1, 2], steady[number % 2], "times")
        after = picks([3, 4, 5], "right") | picks([3, 4, 5], steady[number % 2], "times")
        student(f"s{number}").sync(*sitting(before, 2 * HOUR, pre), *sitting(after, HOUR, post))
    verdicts = [("All together", "Up"), ("products", "Cannot tell"), ("sums", "Up")]
    assert table("gain", pre, "notion", "verdict") == table("gain", post, "notion", "verdict") == verdicts


def test_remembered_answers_second_goes_and_newcomers_are_no_gain(assign, student, sitting, table, read):
    pre = assign()
    post = assign(follows=pre)
    for number in range(8):
        student(f"s{number}").sync(
            *sitting(picks([0, 1, 2], "wrong"), 3 * HOUR, pre),
            *sitting(picks([0, 1, 2], "right") | picks([3, 4], "wrong"), 2 * HOUR, post),
            *sitting(picks([5, 6, 7], "right"), HOUR, post),
        )
        student(f"new{number}").sync(*sitting(picks([3, 4, 5], "right"), HOUR, post))
    assert table("gain", post, "verdict", "answers before", "answers after")[0] == ("Cannot tell", "24", "16")
    assert "24 answers to a question that the student had already met" in read("gain", post).text


def test_with_nothing_to_compare_the_page_says_what_to_do(assign, read, client):
    assert "Set a test" in client.get(address(find_class("7A"), "gain")).text
    pre = assign()
    assert "Set a post-test" in read("gain", pre).text
    assert "nothing to compare yet" in read("gain", assign(follows=pre)).text
    assert "Only tests" in read("gain", assign(kind="chapters")).text


def test_queries_do_not_grow_with_the_class(assign, student, sitting, read):
    pre, homework = assign(), assign(kind="chapters")
    post, counts = assign(follows=pre), []
    for numbers in (range(2), range(2, 9)):
        for number in numbers:
            tests = [*sitting(picks([0, 1], "wrong"), 2 * HOUR, pre), *sitting(picks([2, 3], "right"), HOUR, post)]
            student(f"s{number}").sync(*tests, *sitting(picks([4], "right"), chapter="adding"))
        with CaptureQueriesContext(connection) as queries:
            for page, assignment in (("progress", post), ("progress", homework), ("gain", post)):
                assert read(page, assignment).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_archived_class_shows_no_work_done_since(assign, phone, sitting, table, read):
    homework, done, later = assign(kind="chapters"), assign(), assign(title="Later")
    editing.archive(find_class("7A"), NOW - 2 * HOUR)
    phone.sync(*sitting(picks([0], "right"), 3 * HOUR, chapter="adding"), *sitting(picks([1], "right"), 3 * HOUR, done))
    phone.sync(*sitting(picks([0], "right", "times"), chapter="times"), *sitting(picks([2], "right"), test=later))
    assert table("progress", homework, "chapter", "right") == [("Adding", "1"), ("Times tables", "")]
    assert (table("progress", done, "right"), table("progress", later, "right")) == ([("1",)], [("",)])
    assert dict(table("assignments", done, "title", "finished"))["Later"] == ""


@pytest.mark.parametrize("chapter", ["adding", 'a "b" \\ é%', "long" * 30])
def test_a_quiz_is_found_by_its_chapter_whatever_the_id(assign, phone, sitting, chapter):
    other, own = (
        sitting(picks([0], "right"), 2 * HOUR, chapter=f"{chapter}2"),
        sitting(picks([1], "right"), chapter=chapter),
    )
    phone.sync(*other, *own)
    (ada,) = progress_of(assign(kind="chapters", chapters=[chapter]), find_class("7A"), None, NOW)
    assert [end.id for end in ada.task.ends] == [own[-1]["id"]]


def changed(records, **fields):
    return [each | fields if each["kind"] == "answer" else each for each in records]


FORGERIES = {  # five answers and an end; then right, not graded and not counted
    "a false verdict": (lambda build: changed(build(picks(range(5), "wrong"), right=5), correct=True), "0", "", ""),
    "an unknown version": (lambda build: changed(build(picks(range(5), "right")), version="0.0"), "0", "5", ""),
    "no response": (
        lambda build: [(r := build(picks(range(5), "right")))[0], *changed(r[1:], response=None)],
        "1",
        "4",
        "",
    ),
    "a false score": (lambda build: build(picks(range(5), "wrong"), right=500), "0", "", ""),
    "one question asked": (lambda build: build(picks([0], "right"), asked=1), "1", "", ""),
    "one question five times": (
        lambda build: changed(r := build(picks(range(5), "right")), question="adding-0", version=r[0]["version"]),
        *("1", "", "4"),
    ),
    "another chapter's questions": (lambda build: build(picks(range(5), "right", "counting")), "0", "", "5"),
    "goes on until enough are right": (
        lambda build: build(picks(range(5), "wrong") | picks(range(5, 12), "right")),
        *("0", "", "7"),
    ),
}


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.parametrize("kind", ["test", "chapters"])
def test_staff_and_other_systems_see_only_the_servers_marks(assign, phone, sitting, table, read, kind, forgery):
    (forge, right, ungraded, uncounted), work = FORGERIES[forgery], assign(kind=kind, chapters=["adding"], length=5)
    records = forge(partial(sitting, test=work) if work.is_test else partial(sitting, chapter="adding"))
    phone.sync(*records)
    assert table("progress", work, "right", "asked", "not graded", "not counted") == [(right, "5", ungraded, uncounted)]
    whose = {"student": phone.user.pk, "course": "sums"}
    pages = [
        read("progress", work),
        read("student", work, **whose),
        read("sitting", work, sitting=records[0]["sitting"], **whose),
    ]
    assert pages[0].text.count("✓") == (int(right) if work.is_test else 0)
    if forgery != "no response":  # a student's page takes such answers for imported ones, and lists none
        assert all(f"{right} of 5" in page.text.replace("&nbsp;", " ") for page in pages)
        assert all(("Not graded: 5" in page.text) == bool(ungraded) for page in pages)
        assert pages[2].text.count("✓") == int(right)
    *answered, completed = (each["result"] for each in statements(Scope()))
    assert sum("success" not in each for each in answered) == int(ungraded or 0)
    score = {"scaled": int(right) / 5, "raw": int(right), "min": 0, "max": 5}
    assert completed.get("score") == (None if ungraded == "5" else score)
    if work.is_test:
        mark = mark_of_test(work, sittings_of(work, find_class("7A"))[phone.user.pk][0], 7)
        assert mark is None if ungraded == "5" else mark.given < 30
        for_gain_and_diagnosis = answers_in(work, find_class("7A")).get(phone.user.pk, [])
        assert sum(each.correct for each in for_gain_and_diagnosis) == int(right)


def test_an_end_without_answers_is_no_homework(assign, phone, sitting, table):
    homework = assign(kind="chapters", chapters=["adding"])
    phone.sync(*sitting({}, 2 * HOUR, chapter="adding", right=5, asked=5))
    assert table("progress", homework, "state", "right") == [("Not started", "")]
    *answers, end = sitting(picks(range(5), "right"), chapter="adding")
    phone.sync(*answers[:2], *(each for _ in range(6) for each in sitting(picks(range(9), "wrong"))), *answers[2:], end)
    assert table("progress", homework, "state", "right") == [("Done", "5")]


def test_a_test_with_few_questions_asks_those_that_were_not_set_aside(assign, phone, sitting, table):
    test = assign(chapters=["adding"], length=20)
    records = sitting(picks(range(11), "right"), test=test)
    phone.sync(*records)
    assert table("progress", test, "asked") == [("12",)]
    phone.sync(records[0] | {"kind": "problem_report", "id": new_id(), "question": "adding-11", "problem": "unclear"})
    assert table("progress", test, "asked") == [("11",)]


def test_an_answer_that_is_graded_late_gets_its_mark_everywhere(cinq, sums, folder, assign, phone, sitting, table):
    test, later = assign(length=1), replace(draft_question(sums, "adding-0"), text="Question adding-0, again?")
    phone.sync(*changed(sitting(picks([0], "right"), test=test), version=later.version))
    before = list(statements(Scope()))
    assert (table("progress", test, "right"), len(graded_records_of(phone.user.pk, "sums"))) == ([("0",)], 1)
    path = folder / "questions" / "adding.toml"
    path.write_text(path.read_text().replace("Question adding-0?", later.text))
    cinq("import", folder, "--course", "sums")
    cinq("publish", "sums")
    regrade_course(sums)
    assert (table("progress", test, "right"), len(graded_records_of(phone.user.pk, "sums"))) == ([("1",)], 2)
    first, end, _, again, _, ended = statements(Scope())
    assert ["success" in each["result"] for each in (before[0], first, again)] == [False, False, True]
    assert (end["result"], ended["result"]["score"]["raw"]) == (before[1]["result"], 1)


@pytest.mark.parametrize("separator", ",;\t")
def test_no_part_of_a_name_is_a_formula_whatever_the_separator(assign, student, read, separator):
    names = ["a;=1+1", 'b;"@c', "d\t-1;+2", "e;'=1", "=f;=g", "h\n=1"]
    for number, name in enumerate(names):
        student(f"s{number}", name)
    text = read("progress", assign(), csv=1).content.decode("utf-8-sig")
    cells = [cell.lstrip('"') for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert set(names) < {unguarded(row[0]) for row in csv.reader(io.StringIO(text))}
