"""`cinq import-answers` on Moodle's Responses download."""

import csv

import pytest

from notions.course.question import Choice
from server.courses.drafts import save_draft
from server.traces.models import Record
from tests import builders
from tests.workbooks import write_xlsx


def options(right, *wrong):
    return (*(Choice(text, True) for text in right), *map(Choice, wrong))


QUESTIONS = (
    builders.question("half", text="**Hint:** which is $\\frac{1}{2}$?", choices=options(["2/4"], "1/3", "a; b")),
    builders.question("third", text="**Hint:** which is $\\frac{1}{2}$?", choices=options(["3/6"], "1/3")),
    builders.question("primes", text="Primes?", kind="multiple", choices=options(["2", "3"], "23 - 1")),
    builders.question(
        "square", text="A square is round.", kind="truefalse", choices=(Choice("True"), Choice("False", True))
    ),
    builders.question("sum", text="(1+2)\\*3", kind="numeric", choices=options(["9"]), tolerance=0.5),
    builders.question(
        "sides",
        text="Match.",
        kind="matching",
        choices=(Choice("kite", True, match="4"), Choice("star", True, match="10")),
    ),
    builders.question("twin-1", text="Capital?", kind="short", choices=options(["Paris"])),
    builders.question("twin-2", text="Capital?", kind="short", choices=options(["Paris"])),
)
HALF = "HINT: which is \\(\\frac{1}{2}\\)?\n: a; b\n; 2/4\n; 1/3\n"
START = ["Surname", "First name", "Username", "State", "Started on", "Completed", "Time taken", "Grade/10.00"]
ADA = ["Lovelace", "Ada", "ada", "Finished", "14 March 2020 9:00 AM", "14 March 2020  9:05 AM", "5 mins", "5.00"]


def table(*slots):
    numbered = [f"{word} {n}" for n in range(1, len(slots) + 1) for word in ("Question", "Response", "Right answer")]
    return [START + numbered, ADA + [cell for slot in slots for cell in slot]]


@pytest.fixture
def send(cinq, tmp_path):
    save_draft("sums", builders.course(questions=QUESTIONS))

    def sent(rows, run=cinq):
        with (tmp_path / "responses.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
        return run("import-answers", tmp_path / "responses.csv", "--course", "sums")

    return sent


def stored():
    return [(row.graded_by.question, row.correct) for row in Record.objects.order_by("number")]


def test_each_kind_is_matched_on_its_text_and_marked_and_twice_adds_nothing(send, cinq, tmp_path):
    rows = table(
        (HALF, "a; b", "2/4"),
        ("Primes?: 3; 23 - 1; 2", "3\n; 2", "2; 3"),
        ("A square is round.", "True", "False"),
        ("(1+2)*3", "9.25", "9"),
        ("Match. {star; kite} -> {4; 7; 10}", "star -> 10; kite -> 4", "kite -> 4; star -> 10"),
        (HALF, "-", "2/4"),
    )
    assert send(rows)["left_out"] == []
    assert stored() == [("half", False), ("primes", True), ("square", False), ("sum", True), ("sides", True)]
    first = Record.objects.order_by("number").first()
    assert (first.time, Choice("a; b").id in first.response) == (1584176700, True)
    assert cinq("import-answers", write_xlsx(tmp_path / "r.xlsx", {"Quiz": rows}), "--course", "sums")["added"] == 0


def test_unmatched_and_ambiguous_questions_are_named_and_never_guessed(send):
    report = send(
        table(
            (HALF, "2/4", "2/4"),
            ("1+2*3", "9", "9"),
            ("Capital?", "Paris", "Paris"),
            ("Primes?: 2; 3; 4", "2; 3", "2; 3"),
            ("A square is round.", "True", "True"),
            (HALF, "5/6", "2/4"),
        )
    )
    assert stored() == [("half", True)]
    causes = ("“1+2*3” (1 answer): the course has no", "twin-1, twin-2", "these choices", "right answer is", "“5/6”")
    assert [cause in line for cause, line in zip(causes, report["left_out"], strict=True)] == [True] * 5


def test_random_questions_are_told_apart_and_unfinished_attempts_left_out(send):
    rows = table((HALF, "2/4", "2/4"))
    rows.append(["B", "Ben", "ben", *ADA[3:], "Hint: which is \\(\\frac{1}{2}\\)?: 1/3; 3/6", "1/3", "3/6"])
    rows.append(["C", "Cy", "cy", "In progress", ADA[4], "-", "-", "-", HALF, "2/4", "2/4"])
    report = send(rows)
    assert (sorted(stored()), report["students"]) == ([("half", True), ("third", False)], 2)
    assert report["left_out"] == ["Attempts that were not finished: 1."]


def test_a_french_download_reads_the_same(send):
    header = ["Nom de famille", "Prénom", "Terminé", "Question 1", "Réponse 1", "Réponse correcte 1"]
    send([header, ["Lovelace", "Ada", "14 mars 2020 09:05", "A square is round.", "Faux", "Faux"]])
    assert (stored(), Record.objects.get().time) == ([("square", True)], 1584176700)


def test_a_download_with_nothing_to_take_says_what_to_do(send, cinq):
    assert "tick “question text”" in send([[*START, "Response 1"], [*ADA, "9"]], cinq.refusal)
    assert "“Why?”" in send(table(("Why?", "Because", "-")), cinq.refusal)
    assert "lacks correct" in send([["student", "item"], ["ada", "half"]], cinq.refusal)
