"""Where a file can be read in two ways, the reader says which it took, and takes the other when told."""

from datetime import UTC, datetime

import pytest

from notions.formats.banks.reading import read_bank
from notions.formats.doubts import InDoubt, doubting
from notions.formats.faults import BadFile
from notions.formats.tables.answers_file import read_answers
from notions.formats.tables.roster_file import read_roster


@pytest.fixture
def read(tmp_path):
    def read(reader, name, text, answers=None):
        (path := tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        with doubting(answers) as doubts:
            return reader(path), {each.name: each.taken for each in doubts.met}

    return read


def names(path):
    return [each.name for each in read_roster(path, "7A")]


def choices(path):
    return [[choice.text for choice in each.question.choices] for each in read_bank(path).found]


@pytest.mark.parametrize(
    ("text", "answers", "expected"),
    [
        ("Pi? {#3,142}", {}, ([], {"comma": ""})),
        ("Pi? {#3,142}", {"comma": "thousands"}, ([["3142"]], {"comma": "thousands"})),
        ("Pi? {#3,142}\n\nHalf of 3? {#1,5}", {}, ([["3.142"], ["1.5"]], {})),
        ("Key? {=F# minor ~B minor}", {}, ([["F# minor", "B minor"]], {"sharps": "sharp"})),
        ("Key? {=F# minor ~B minor}", {"sharps": "feedback"}, ([["F", "B minor"]], {"sharps": "feedback"})),
        (
            "Pet? {={mlang en}dog{mlang}{mlang fr}chien{mlang} ~rat}",
            {"en-or-fr": "fr"},
            ([["chien", "rat"]], {"en-or-fr": "fr"}),
        ),
        ("Red?\nA. Venus    B. Mars\nANSWER: B\n", {}, ([["Venus", "Mars"]], {})),
    ],
)
def test_banks(read, text, answers, expected):
    assert read(choices, "bank.txt", text, answers) == expected


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('x<span style="vertical-align: super">2</span>', "x²"),
        ('5 <span style="font-family: Symbol">m</span>m', "5 μm"),
        ('<span style="text-decoration: overline">AB</span>', "$\\overline{\\text{AB}}$"),
    ],
)
def test_a_style_that_carries_meaning_is_kept(read, written, shown):
    bank, _ = read(read_bank, "bank.gift", "[html]<p>" + written.replace(":", "\\:") + "</p>{T}")
    assert bank.found[0].question.text == shown


@pytest.mark.parametrize("last", ["Both A and B above", "Options 1 and 3", "Not listed above"])
def test_choices_that_point_at_others_keep_their_order(read, last):
    bank, _ = read(read_bank, "bank.gift", f"Which? {{~iron ~neon ~tin ={last}}}")
    assert bank.found[0].question.order != "shuffled"


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("Surname,Forename,Year,Reg Group\nVale,Nora,7,7A\nBrill,Tom,7,7B\n", {"class": "7A"}),
        ("Name,Set\nNora Vale,7a\nTom Brill,7b\n", {"class": "7a"}),
        ("Name,Kind\nNora Vale,Student\nTom Brill,Guardian\n", {"not-students": "leave"}),
        ('Student,ID\n  Points Possible,\nNora Vale,1\n"Student, Test",2\n', {"not-students": "leave"}),
        ("Premier prénom*;Deuxième prénom;Nom de famille*\nNora;Ann;Vale\n", {"first-name-column": "1"}),
        ("Legal Surname,Legal Forename,Surname,Forename\nVale,Eleanor,Vale,Nora\n", {}),
        ("First name,Last name,Parent first name\nNora,Vale,Tom\n", {}),
    ],
)
def test_rosters(read, text, doubts):
    assert read(names, "list.csv", text) == (["Nora Vale"], doubts)


def test_half_a_name_is_asked_about(read):
    with pytest.raises(InDoubt, match="Which column holds the student's first name"):
        read(names, "list.csv", "Known as,Surname\nNora,Vale\n")
    assert read(names, "list.csv", "Known as,Surname\nNora,Vale\n", {"first-name-column": "1"})[0] == ["Nora Vale"]
    with pytest.raises(BadFile, match="“7” does not answer"):
        read(names, "list.csv", "Known as,Surname\nNora,Vale\n", {"first-name-column": "7"})


def test_the_reading_of_accents_is_shown_and_can_be_changed(tmp_path):
    (path := tmp_path / "list.csv").write_bytes("Name\nAnaïs Roy\n".encode("cp1252"))
    with doubting() as doubts:
        names(path)
    with doubting({"encoding": next(answer for answer, words in doubts.met[0].readings if words == "Anaïs")}):
        assert names(path) == ["Anaïs Roy"]


@pytest.mark.parametrize(
    "text",
    [
        "student,item,correct,when\nann,q1,1,2026-03-14 09:05\nann,q2,NA,2026-03-14 09:05\nann,q3,0,2026-03-14 09:05\n",
        "student,item,correct,timestamp\nann,q1,1,202603140905\nann,q3,0,202603140905\nTotal,,1,\n",
        "student,date,q1,q2,q3,total\nann,2026-03-14 09:05,1,,0,1\n",
    ],
)
def test_answers_keep_their_time_and_what_is_left_out_is_counted(read, text):
    file, _ = read(read_answers, "answers.csv", text)
    moment = datetime(2026, 3, 14, 9, 5, tzinfo=UTC).timestamp()
    assert (file.bank.items, file.correct.tolist(), file.time.tolist()) == (("q1", "q3"), [True, False], [moment] * 2)
    assert file.left_out[-1].endswith(": 1.")


@pytest.mark.parametrize(
    "tag", ['<img src="//example.org/a.png">', '<img src="../a.png">', "<audio src='a.mp3'></audio>"]
)
def test_a_question_whose_file_is_elsewhere_waits_for_it(read, tag):
    (found,) = read(read_bank, "bank.gift", f"[html]Which? {tag} {{T}}")[0].found
    assert ("⟦missing " in found.question.text, "stays out of quizzes" in found.notes[0]) == (True, True)
