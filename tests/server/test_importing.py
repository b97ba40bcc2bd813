"""`cinq import` and `cinq import-answers`."""

import pytest

from server.accounts.models import User
from server.courses.chapters import add_chapter
from server.courses.drafts import at_one_revision, load_draft
from server.courses.models import Course, QuestionVersion
from server.traces.models import Record
from tests import builders

HEADER = "chapter,title,grade,prerequisites,expected\n"


def changes(report):
    return report["added"], report["changed"], report["retired"]


def test_the_draft_is_what_the_folder_says(sums):
    draft, written = load_draft(sums), builders.course()
    assert (draft.chapters, draft.readings) == (written.chapters, written.readings)
    assert set(draft.questions) == set(written.questions)


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("chapters.csv", "Adding,6", "Adding,six", ["chapters.csv", "row 3", "“six”"]),
        ("questions/times.toml", "correct = true", "correct = false", ["times.toml", "line 1", "no key"]),
    ],
)
def test_a_bad_file_is_named_with_its_row_and_cause_and_changes_nothing(
    cinq, sums, folder, edit, file, old, new, named
):
    before = load_draft(sums)
    edit("questions/adding.toml", "Question", "A sound edit to question")
    edit(file, old, new)
    for course in ("sums", "fresh"):
        message = cinq.refusal("import", folder, "--course", course)
        assert all(each in message for each in named), message
    assert load_draft(sums) == before
    assert (Course.objects.count(), QuestionVersion.objects.count()) == (1, 60)


def test_importing_twice_changes_nothing(cinq, sums, folder):
    assert changes(cinq("import", folder, "--course", "SUMS")) == (0, 0, 0)
    assert QuestionVersion.objects.count() == 60
    assert cinq("publish", "sums")["release"] == 1


def test_retired_and_replaced_questions_still_grade_by_their_own_key(cinq, folder, edit, phone, answer):
    (folder / "questions" / "times.toml").unlink()
    edit(
        "questions/adding.toml",
        'true }, { text = "wrong", correct = false',
        'false }, { text = "wrong", correct = true',
    )
    assert changes(cinq("import", folder, "--course", "sums")) == (0, 1, 12)
    cinq("publish", "sums")
    reply = phone.sync(answer("times-0", correct=False), answer("adding-0", correct=False))
    assert [record["correct"] for record in reply["records"]] == [True, True]


def test_a_chapter_table_updates_chapters_and_keeps_the_rest(cinq, sums, tmp_path):
    before = load_draft(sums)
    (tmp_path / "more.csv").write_text(HEADER + "ADDING,Adding up,7,Number,sums\ncubes,Cubes,9,powers,volume\n")
    assert changes(cinq("import", tmp_path / "more.csv", "--course", "sums")) == (0, 0, 0)
    after = load_draft(sums)
    assert [each.id for each in after.chapters] == ["counting", "adding", "doubling", "times", "squares", "cubes"]
    assert (after.chapters[1].title, after.chapters[1].prerequisites) == ("Adding up", ("number",))
    assert (after.questions, after.readings) == (before.questions, before.readings)
    assert cinq("publish", "sums")["advice"] == ["No questions, so no quiz: cubes."]


def test_a_course_of_chapters_alone_can_be_published_and_refitted(cinq, tmp_path):
    (tmp_path / "map.csv").write_text(HEADER + "cubes,Cubes,9,powers,volume\n")
    cinq("import", tmp_path / "map.csv", "--course", "map")
    assert cinq("publish", "map")["release"] == 1
    assert cinq("refit", "map")["outcome"] == "too_little_data"


@pytest.fixture
def past(sums, tmp_path):
    path = tmp_path / "past.csv"
    path.write_text("student,item,correct\nADA,adding-0,0\nADA,adding-0,0\nADA,Adding-1,1\nben,adding-0,1\n")
    return path


def test_importing_answers_twice_adds_nothing_but_keeps_true_repeats(cinq, past):
    assert [cinq("import-answers", past, "--course", "sums")["added"] for _ in range(2)] == [4, 0]
    past.write_text(past.read_text() + "ben,adding-2,1\n")
    assert cinq("import-answers", past, "--course", "sums")["added"] == 1


def test_joining_or_leaving_a_class_does_not_double_imported_answers(cinq, past):
    cinq("import-answers", past, "--course", "sums")
    cinq("add-user", "ben", "--class", "7A")
    cinq("enrol", "7A", "ada", "--undo")
    assert cinq("import-answers", past, "--course", "sums")["added"] == 0


def test_imported_answers_reach_an_enrolled_student_and_no_namesake(cinq, past, phone, phone_of):
    cinq("add-user", "ben")
    report = cinq("import-answers", past, "--course", "sums")
    assert (report["students"], report["enrolled"]) == (2, 1)
    history = [(record["question"], record["correct"]) for record in phone.sync()["records"]]
    assert history == [("adding-0", False), ("adding-0", False), ("adding-1", True)]
    assert phone_of("ben").sync()["records"] == []
    assert not User.objects.get(username="sums/ben").has_usable_password()


def test_an_unknown_item_is_named_and_nothing_is_imported(cinq, past):
    past.write_text(past.read_text() + "ben,dividing-4,1\n")
    assert "past.csv, row 6: sums has no question “dividing-4”" in cinq.refusal(
        "import-answers", past, "--course", "sums"
    )
    assert (Record.objects.count(), User.objects.count()) == (0, 1)


def test_a_draft_is_read_again_if_an_edit_lands_between_its_queries(sums):
    counts = []

    def read(row):
        counts.append(row.chapters.count())
        if len(counts) == 1:
            add_chapter(sums, "Meanwhile", 7)
        return counts[-1], row.chapters.count()

    assert at_one_revision(sums, read) == (counts[0] + 1,) * 2
