"""What an export tells its maker, and what happens when it comes back."""

import io
from dataclasses import replace

import pytest
from PIL import Image

from notions.course.question import Choice, Question
from server.courses import drafts
from server.courses.editing import editing, put_questions

BOLD_IN_RUNS = "::runs::[html]The table <b>b</b><b>ooks</b> has a key. {T}"
UNDERSCORES = "::marks::[markdown]Who lies in the _tomb_? {=_Grant_ ~Lee}"
PINNED = "::pin::Which is prime? {~4 ~6 =None of the above}"


def questions():
    return drafts.load_draft(drafts.find_course("quiz")).questions


def write(*written):
    with editing(drafts.find_course("quiz")) as row:
        put_questions(row, written)


@pytest.fixture
def send(cinq, tmp_path):
    def imported(name, *blocks):
        if blocks:
            (tmp_path / name).write_text("\n\n".join(("$CATEGORY: World", *blocks)))
        return cinq("import", tmp_path / name, "--course", "quiz")

    return imported


@pytest.mark.parametrize("format", ["gift", "xml"])
@pytest.mark.parametrize("block", [BOLD_IN_RUNS, UNDERSCORES, PINNED])
def test_an_export_that_comes_back_changes_nothing(cinq, send, tmp_path, block, format):
    send("bank.gift", block)
    before = questions()
    cinq("export", "quiz", tmp_path / f"out.{format}")
    assert send(f"out.{format}")["changes"] == []
    assert questions() == before


def test_an_export_with_a_passage_and_a_named_image_comes_back_unchanged(cinq, send, tmp_path):
    send("bank.gift", PINNED)
    (pin,) = questions()
    shown = replace(pin, passage="Read this.", text="Which? ![a dot](media/dot.png)", hints=("![](media/twin.png)",))
    Image.new("RGB", (2, 2)).save(png := io.BytesIO(), "PNG")
    media = dict.fromkeys(("dot.png", "twin.png"), png.getvalue())
    drafts.save_draft("quiz", replace(drafts.load_draft(drafts.find_course("quiz")), questions=(shown,), media=media))
    cinq("export", "quiz", tmp_path / "out.xml")
    report = send("out.xml")
    assert (report["unchanged"], report["changes"], report["skipped"], questions()) == (1, [], [], (shown,))


def test_a_pin_outlives_moodle_xml_even_in_another_course(cinq, send, tmp_path):
    send("bank.gift", PINNED)
    cinq("export", "quiz", tmp_path / "out.xml")
    cinq("import", tmp_path / "out.xml", "--course", "other")
    (question,) = drafts.load_draft(drafts.find_course("other")).questions
    assert (question.order, [choice.pinned for choice in question.choices]) == ("shuffled", [False, False, True])


@pytest.mark.parametrize("format", ["gift", "xml"])
def test_questions_written_in_the_studio_come_back_with_their_keys_and_statistics(cinq, send, tmp_path, format):
    send("bank.gift", PINNED)
    third = Question("third", "world", "numeric", "Share **o**ne among __three__.", (Choice("1/3", True),))
    write(third)
    cinq("export", "quiz", tmp_path / f"out.{format}")
    assert send(f"out.{format}")["changes"] == []


def test_a_real_change_of_emphasis_is_still_a_correction(send):
    send("bank.gift", UNDERSCORES)
    assert send("bank.gift", UNDERSCORES.replace("_tomb_", "**tomb**"))["changed"] == 1


def test_an_export_counts_what_it_wrote_and_names_what_it_left_out(cinq, send, tmp_path):
    send("bank.gift", PINNED)
    write(Question("keyless", "world", "single", "Which?", (Choice("This"), Choice("That"))))
    report = cinq("export", "quiz", tmp_path / "out.gift")
    assert report["questions"] == 1
    assert "Unfinished questions are left out: keyless." in report["not_carried"]
    assert "GIFT cannot keep choices from being shuffled: pin." in report["not_carried"]
    assert cinq("export", "quiz", tmp_path / "out.zip")["not_carried"] == []


def test_a_small_file_is_compared_without_reading_the_questions_that_it_cannot_mean(send, monkeypatch):
    monkeypatch.setattr("server.courses.banks.planning._MOST_SEARCHED", 2)
    send("large.gift", PINNED, UNDERSCORES, "::legs::How many legs has a spider? {#8:1}")
    drafts.find_course("quiz").versions.filter(question="marks").update(body="fails if it is read")
    report = send("small.gift", "How many legs has a spider? {#8:2}")
    assert (report["added"], report["changed"]) == (0, 1)
    assert send("other.gift", PINNED.replace("::pin::", ""))["unchanged"] == 1
