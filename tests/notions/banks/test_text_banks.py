"""Aiken, Moodle XML, the HTML inside banks, and telling one format from another."""

import base64
import io
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from notions.errors import Refused
from notions.formats.banks.aiken import read_aiken
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.from_html import to_markdown
from notions.formats.banks.moodle.reader import read_moodle_xml
from notions.formats.banks.pictures import Images
from notions.formats.banks.reading import read_bank
from notions.formats.banks.xml_tree import parse_xml
from notions.formats.text.markdown import images_of
from server.run.cli import main


def summary(bank: QuestionBank) -> list[tuple[str, str, list[str]]]:
    questions = [found.question for found in bank.found]
    return [(q.kind, q.text, ["+" * c.correct + c.text + c.match for c in q.choices]) for q in questions]


def picture(colour: str, format: str = "PNG") -> str:
    Image.new("RGB", (2, 2), colour).save(saved := io.BytesIO(), format)
    return base64.b64encode(saved.getvalue()).decode()


def xml(type: str, text: str, *parts: str) -> str:
    stem = f'<questiontext format="html"><text><![CDATA[{text}]]></text></questiontext>'
    return f'<quiz><question type="{type}"><name><text>Q</text></name>{stem}{"".join(parts)}</question></quiz>'


def moodle(type: str, text: str, *parts: str) -> QuestionBank:
    return read_moodle_xml(parse_xml(xml(type, text, *parts).encode(), "bank.xml"))


def answer(text: str, fraction: float, inside: str = "") -> str:
    return f'<answer fraction="{fraction}"><text><![CDATA[{text}]]></text>{inside}</answer>'


def test_aiken_is_read_without_blank_lines_and_with_long_stems() -> None:
    bank = read_aiken(
        "A. Lincoln spoke.\nWhen?\nA. 9:00\nB. \\(\\frac{1}{2}\\)\nANSWER: B\n"
        "Primes?\na) 2\nb) 3\nc) 4\nAnswer: a, b\nFEEDBACK: Four is even."
    )
    assert summary(bank) == [
        ("single", "A. Lincoln spoke.  \nWhen?", ["9:00", r"+$\frac{1}{2}$"]),
        ("multiple", "Primes?", ["+2", "+3", "4"]),
    ]
    assert bank.found[1].question.explanation == "Four is even."


@pytest.mark.parametrize("ending", ["", "ANSWER: C\n", "ANSWER: A cat\n", "ANSWER:\n", "ANSWER: A or B\n"])
def test_an_aiken_question_with_no_sure_key_is_skipped_and_spares_the_next(ending: str) -> None:
    bank = read_aiken(f"One?\nA. x\nB. y\n{ending}Two?\nA. p\nB. q\nANSWER: A")
    assert summary(bank) == [("single", "Two?", ["+p", "q"])]
    assert [skipped.where for skipped in bank.skipped] == ["line 1"]


@pytest.mark.parametrize(
    ("single", "marks", "kind", "choices"),
    [
        ("", (100, -33.3), "single", ["+a", "b"]),
        ("<single>1</single>", (50, 100), "single", ["a", "+b"]),
        ("<single>false</single>", (100, 0), "multiple", ["+a", "b"]),
        ("", (50, 50), "multiple", ["+a", "+b"]),
    ],
)
def test_moodles_marks_become_keys(single: str, marks: tuple[float, float], kind: str, choices: list[str]) -> None:
    bank = moodle("multichoice", "Pick", single, answer("a", marks[0]), answer("b", marks[1]))
    assert summary(bank) == [(kind, "Pick", choices)]


def test_true_and_false_go_by_their_words_and_not_their_order() -> None:
    bank = moodle("truefalse", "So?", answer("false", 100), answer("true", 0))
    assert summary(bank) == [("truefalse", "So?", ["True", "+False"])]


@pytest.mark.parametrize(
    ("type", "parts", "reason"),
    [
        ("essay", "", "essay"),
        ("stack", "", "stack"),
        ("multichoice", answer("a", 0) + answer("b", 0), "no key"),
        ("truefalse", answer("true", 0) + answer("false", 0), "full marks"),
        ("shortanswer", answer("Turkey", 100) + answer("turkey", 0), "capitals"),
    ],
)
def test_a_skipped_moodle_question_has_its_place_and_reason(type: str, parts: str, reason: str) -> None:
    [skipped] = moodle(type, "What?", parts).skipped
    assert skipped.where == "question 1 (Q)"
    assert reason in skipped.reason


def test_two_choices_keep_their_own_images_under_one_file_name() -> None:
    files = [f'<file name="a b.gif" encoding="base64">{picture(colour, "GIF")}</file>' for colour in ("red", "blue")]
    image = '<img src="@@PLUGINFILE@@/a%20b.gif">'
    bank = moodle("multichoice", "Red?", answer(image, 100, files[0]), answer(image, 0, files[1]))
    shown = [Image.open(io.BytesIO(bank.media[images_of(c.text)[0]])) for c in bank.found[0].question.choices]
    assert [(each.format, each.getpixel((0, 0))) for each in shown] == [
        ("PNG", (255, 0, 0, 255)),
        ("PNG", (0, 0, 255, 255)),
    ]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<p onclick="x()">Hi<script>alert(1)</script> <a href="javascript:x()">you</a></p>', "Hi you"),
        ("<b>Not </b>so <i>fast</i>", "**Not** so *fast*"),
        (r"<p>\(a<b\) and \(c &gt; d\)</p>", "$a<b$ and $c > d$"),
        (r"<p>\(\)Is x<y in List<String>?</p>", "Is x<y in List<String>?"),
        ("H<sub>2</sub>O, 10<sup>-3</sup>, 2<sup>n+1</sup>", "H₂O, 10⁻³, $2^{n+1}$"),
        ("From $5 to $10", r"From \$5 to \$10"),
        ("<math><mfrac><mn>1</mn><msup><mi>x</mi><mn>2</mn></msup></mfrac></math>", r"$\frac{1}{x^{2}}$"),
        ("<ol type='I'><li>a</li><li>b</li></ol>", "I. a\n\nII. b"),
        ("<pre>if a:\n  $b$</pre>", "```\nif a:\n  $b$\n```"),
        (
            "<table><tr><td rowspan=2>a|b</td><td>1</td></tr><tr><td>2</td></tr></table>",
            "| a\\|b | 1 |\n| --- | --- |\n|  | 2 |",
        ),
    ],
)
def test_html_becomes_markdown_that_says_the_same(html: str, markdown: str) -> None:
    assert to_markdown(html, Images({})) == markdown


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ('<img src="data:image/png;base64,AAAA">', "not a whole"),
        ("<div>" * 100 + "a", "nested"),
    ],
)
def test_what_html_cannot_bring_along_is_named(html: str, reason: str) -> None:
    with pytest.raises(Refused, match=reason):
        to_markdown(html, Images({}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "Été? {=oui ~non}",
        "Été?\r\nA. oui\r\nB. non\r\nANSWER: A",
        xml("multichoice", "Été?", answer("oui", 100), answer("non", 0)),
    ],
)
def test_the_format_is_told_from_the_content(tmp_path: Path, text: str, encoding: str) -> None:
    (path := tmp_path / "bank.txt").write_bytes(text.encode(encoding))
    assert summary(read_bank(path)) == [("single", "Été?", ["+oui", "non"])]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "empty"), (b"Dear all", "no questions"), (b"{\\rtf1", "document"), (b"<quiz><q>", "broken")],
)
def test_a_file_that_is_no_bank_is_refused(tmp_path: Path, data: bytes, cause: str) -> None:
    (path := tmp_path / "bank").write_bytes(data)
    with pytest.raises(Refused, match=cause):
        read_bank(path)


def test_inspect_lists_every_question_and_keeps_no_image_of_a_skipped_one(tmp_path: Path) -> None:
    image = f'<img src="data:image/png;base64,{picture("red")}">'
    (path := tmp_path / "bank.gift").write_text(f"Pick {{=a ~b}}\n\n[html]{image} {{~a ~b}}")
    printed = json.loads(CliRunner().invoke(main, ["inspect", str(path), "--json"]).stdout)
    [question] = printed["questions"]
    assert (question["kind"], question["text"]) == ("single", "Pick")
    assert [(choice["text"], choice["correct"]) for choice in question["choices"]] == [("a", True), ("b", False)]
    assert ([skipped["where"] for skipped in printed["skipped"]], printed["images"]) == (["line 3"], [])


def test_a_photograph_that_is_shrunk_stays_upright():
    taken_sideways = Image.Exif()
    taken_sideways[0x0112] = 6  # orientation
    Image.new("RGB", (5000, 50)).save(file := io.BytesIO(), "JPEG", exif=taken_sideways)
    name = Images(media := {}, lambda _: file.getvalue()).name("photo.jpg")
    assert Image.open(io.BytesIO(media[name])).size == (20, 2048)
