"""Books and notes in a draft, corrections that are in doubt, and matching and undoing past answers."""

import csv
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from notions.plain import fingerprint
from server.accounts.models import User
from server.courses import lessons, questions
from server.courses.drafts import find_course, load_draft
from server.lifecycle.privacy.erasure import erase
from server.releases.models import live_release
from server.traces.importing import PastAnswers
from server.traces.models import Record
from tests.oatutor import write_book

SHEET = (
    "Id,Question,Answer,Wrong answer\nS1,Which gas do we breathe?,oxygen,argon\nS2,Which planet is red?,Venus,Mars\n"
)


@pytest.fixture
def send(cinq, tmp_path):
    def send(name, text, *options, command="import", course="own"):
        (tmp_path / name).write_text(text)
        return cinq(command, tmp_path / name, "--course", course, *options)

    return send


def draft():
    return load_draft(find_course("own"))


def test_a_book_is_published_with_its_credits_and_exports_keep_them(cinq, tmp_path):
    assert cinq("import", book := write_book(tmp_path / "book"), "--course", "own")["added"] == 4
    assert cinq("import", book, "--course", "own")["unchanged"] == 4
    cinq("publish", "own")
    outline = live_release(find_course("own")).open().outline
    assert (outline.title, outline.licence[:9], outline.notion_titles["find_roots"]) == (
        "Open Sums",
        "CC BY 4.0",
        "Find roots",
    )
    assert [each.unit for each in outline.notions] == ["1.1 Brackets", "1.2 Roots", "2.1 Factors"]
    for name in "out.gift", "out.xml":
        cinq("export", "own", tmp_path / name)
        assert "CC BY 4.0" in (tmp_path / name).read_text()
    cinq("export", "own", tmp_path / "out.zip")
    cinq("import", tmp_path / "out.zip", "--course", "copy")
    assert load_draft(find_course("copy")) == draft()


def test_a_skill_gets_a_readable_title_that_its_own_export_keeps(cinq, tmp_path):
    book = write_book(tmp_path / "book")
    (book / "skillModel.json").write_text('{"p1a": ["factor_x**2___bx."]}')
    cinq("import", book, "--course", "own")
    assert [each.title for each in draft().notions] == ["Factor x² bx"]
    cinq("export", "own", tmp_path / "out.zip")
    assert "renamed" not in cinq.run("import", tmp_path / "out.zip", "--course", "own", "--dry-run").stdout


def test_a_problem_that_lacks_its_figure_waits_whole_and_the_rest_is_published(cinq, tmp_path):
    book = write_book(tmp_path / "book")
    part = book / "content-pool/p2/steps/p2a/p2a.json"
    part.write_text(part.read_text().replace("How many roots?", "##figure9.gif##"))
    cinq("import", book, "--course", "own")
    cinq("publish", "own")
    assert [item.partition("@")[0] for item in live_release(find_course("own")).open().outline.bank.items] == [
        "p1a",
        "p3a",
    ]


def test_corrected_notes_replace_their_lesson_but_never_one_that_was_edited(send):
    send("notes.md", "# Rome\n\nIt fell in 467.")
    send("notes.md", corrected := "# Rome\n\nIt fell in 476.")
    assert draft().readings["rome"].lessons == (corrected,)
    lessons.save_lesson(find_course("own"), "rome", 0, fingerprint(corrected), edited := "# Rome\n\nThe West fell.")
    send("notes.md", corrected)
    assert draft().readings["rome"].lessons == (edited,)
    assert "another lesson" in send("notes.md", third := "# Rome\n\nIt fell late.")["doubts"][-1]["question"]
    assert draft().readings["rome"].lessons == (edited, third)


def test_ids_pair_reworded_rows_under_a_new_file_name_unless_the_teacher_says_not(send):
    send("science.csv", SHEET)
    reworded = SHEET.replace("Which gas do we breathe", "Our lungs need").replace(
        "Which planet is red?,Venus,Mars", "Name the red one.,Mars,Venus"
    )
    assert send("v2.csv", reworded, "--dry-run", "--read", "same-ids=apart")["added"] == 2
    done = send("v2.csv", reworded)
    assert (done["changed"], done["questions"], done["doubts"][0]["name"]) == (2, 2, "same-ids")


def test_a_look_alike_is_offered_as_a_pair(send):
    send("one.gift", "Which plannet is red? {=Mars ~Venus}\n\nA? {T}\n\nB? {F}")
    text = "Which planet is red? {=Mars ~Venus}"
    assert [each["name"] for each in send("two.gift", text, "--dry-run")["doubts"]] == ["look-alikes"]
    assert send("two.gift", text, "--read", "look-alikes=pair")["changed"] == 1


def test_feedback_changed_on_both_sides_is_listed(send):
    send("one.gift", text := "::red:: Which planet is red? {=Mars#Yes ~Venus}\n\nA? {T}")
    was = draft().questions[0]
    now = replace(was, choices=(replace(was.choices[0], feedback="Rust."), was.choices[1]))
    questions.save_question(find_course("own"), now, was.version)
    (change,) = send("one.gift", text.replace("Yes", "Right"), "--read", "edit-red=file")["changes"]
    assert "feedback" in change["notes"][0]


def test_titles_name_notions_and_a_renamed_chapter_is_not_found_by_its_old_title(cinq, send, tmp_path):
    cinq("import", write_book(tmp_path / "book"), "--course", "own")
    table = "chapter,title,grade,prerequisites,expected\nangles,Graphs,7,,Find roots\n"
    assert send("chapters.csv", table)["notions"] == 3
    assert send("more.gift", "$CATEGORY: Angles\n\nRight? {T}")["doubts"][0]["taken"] == "new"
    assert draft().questions[-1].chapter == "angles-2"


@pytest.fixture
def responses(sums, tmp_path):
    question = load_draft(sums).questions[0]
    with (path := tmp_path / "responses.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [
                ["Last name", "First name", "Email address", "Completed", "Question 1", "Response 1"],
                [
                    "Vale",
                    "Nora",
                    "nv@example.invalid",
                    "14 July 2026 9:05 AM",
                    f"{question.text}: {'; '.join(c.text for c in question.choices)}",
                    "right",
                ],
            ]
        )
    User.objects.filter(username="ada").update(name="Nora Vale")
    return path


@pytest.mark.parametrize(
    ("written", "hour"),
    [
        ("2025-01-14 09:05", 8),
        ("14-01-2025 09:05", 8),
        ("202501140905", 8),
        ("2025-01-14T09:05:00Z", 9),
        ("2025-01-14 09:05-03:00", 12),
        ("14 Jan 2025 09:05 UTC", 9),
        ("1736845500", 9),
    ],
)
def test_a_past_answer_with_no_zone_is_at_school_time(cinq, phone, settings, tmp_path, written, hour):
    settings.TIME_ZONE = "Europe/Paris"
    (file := tmp_path / "past.csv").write_text(f"student,item,correct,timestamp\nada,adding-0,1,{written}\n")
    cinq("import-answers", file, "--course", "sums")
    (answer,) = phone.sync()["records"]
    assert datetime.fromtimestamp(answer["time"], UTC) == datetime(2025, 1, 14, hour, 5, tzinfo=UTC)


def test_people_are_matched_by_name_at_school_time_and_the_import_can_be_undone_and_done_again(
    cinq, responses, phone, settings
):
    settings.TIME_ZONE = "Europe/Paris"
    for _ in range(2):
        done = cinq("import-answers", responses, "--course", "sums")
        assert (done["added"], done["enrolled"], done["doubts"][0]["taken"]) == (1, 1, "ada")
        (answer,) = (each for each in phone.sync()["records"] if each["kind"] == "answer")
        assert datetime.fromtimestamp(answer["time"], UTC).hour == 7
        assert cinq("import-answers", responses, "--course", "sums")["added"] == 0
        assert cinq("undo-import", done["number"], "--course", "sums")["removed"] == 1
        assert phone.sync()["records"][-1]["ids"] == [answer["id"]]


def test_namesakes_are_not_guessed_between_and_undoing_removes_the_stand_in(cinq, responses):
    cinq("add-user", "other", "--name", "Nora Vale", "--class", "7A")
    done = cinq("import-answers", responses, "--course", "sums")
    assert (done["enrolled"], User.objects.count()) == (0, 3)
    cinq("undo-import", done["number"], "--course", "sums")
    assert User.objects.count() == 2


def test_a_student_erased_during_an_import_does_not_come_back(cinq, sums, responses, monkeypatch):
    past, enter = PastAnswers(responses, sums), PastAnswers._enter_people
    with monkeypatch.context() as patch:
        patch.setattr(PastAnswers, "_enter_people", lambda self: (enter(self), erase(User.objects.get()))[0])
        assert past.add(2e9, print).erased == 1
    assert (cinq("import-answers", responses, "--course", "sums")["erased"], User.objects.count()) == (1, 0)


def test_an_undated_repeat_in_another_file_is_asked_about(sums, send):
    def add(rows, *options):
        return send("a.csv", f"student,item,correct\n{rows}", *options, command="import-answers", course="sums")

    add("ada,adding-0,1\n")
    assert add(later := "ada,adding-0,1\nada,adding-1,0\n", "--dry-run")["doubts"][0]["name"] == "undated"
    assert [add(later, "--read", "undated=later")["added"], add(later)["added"], Record.objects.count()] == [2, 0, 3]
