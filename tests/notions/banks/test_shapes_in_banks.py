"""Gaps, orders and passages, as other programs write them."""

from dataclasses import replace

import pytest

from notions.course.question import Choice
from notions.formats.banks.gift.reader import read_gift
from notions.formats.banks.gift.writer import write_gift
from notions.formats.banks.moodle.reader import read_moodle_xml
from notions.formats.banks.moodle.writer import write_moodle_xml
from notions.formats.banks.qti.reader import read_qti
from notions.formats.banks.xml_tree import parse_xml
from notions.formats.tables.moodle_summaries import QuestionFinder
from tests.notions import shapes
from tests.notions.banks.test_qti import CHOOSE, OPTIONS, choices, equal, item, item21, material, quiz, rule
from tests.notions.banks.test_text_banks import moodle
from tests.workbooks import write_zip

WORDS = [
    f"<dragbox><text>{w}</text><group>{g}</group></dragbox>"
    for w, g in [("purr", 2), ("Cats", 1), ("Cows", 1), ("moo", 2)]
]
CLOZE = "The sky is {1:MULTICHOICE:=blue~green} and snow is {1:SHORTANSWER:=white}."


def only(bank):
    (found,) = bank.found
    return found.question


def keys(bank):
    question = only(bank)
    return question.text, [(q.kind, *("+" * c.correct + c.text for c in q.choices)) for q in question.keyed]


@pytest.fixture
def qti(tmp_path):
    def read(xml):
        (tmp_path / "bank.xml").write_text(xml)
        return read_qti(tmp_path / "bank.xml")

    return read


def test_a_cloze_is_one_text_with_gaps():
    bank = moodle("cloze", r"\(\frac{1}{2}\) is {1:NM:=0.5:0.01}, a {1:MC:third~=half}(s), or {:SA:=demi~%50%mi}.")
    gaps = [("numeric", "+0.5"), ("single", "third", "+half"), ("short", "+demi")]
    assert keys(bank) == (r"$\frac{1}{2}$ is [[1]], a [[2]](s), or [[3]].", gaps)
    assert (only(bank).gaps[0].tolerance, only(bank).gaps[1].order) == (0.01, "written")


def test_a_cloze_with_a_multiple_response_becomes_a_question_for_each_gap():
    bank = moodle("cloze", "Tick {1:MR:=2~=3~4} and type {1:SA:=prime}.")
    assert [found.question.kind for found in bank.found] == ["multiple", "short"]


def test_each_missing_word_is_picked_from_its_own_group():
    gaps = [("single", "+Cats", "Cows"), ("single", "+purr", "moo")]
    assert keys(moodle("ddwtos", "[[2]] [[1]].", *WORDS)) == ("[[1]] [[2]].", gaps)


def test_gift_may_have_several_gaps():
    gaps = [("short", "+soy"), ("single", "es", "+eres"), ("numeric", "+2")]
    assert keys(read_gift("::a:: Yo {=soy} y tú {~es =eres}: {#2} veces.")) == (
        "Yo [[1]] y tú [[2]]: [[3]] veces.",
        gaps,
    )


def test_every_format_gives_an_order(qti):
    answers = (f'<answer fraction="{n}"><text>{text}</text></answer>' for n, text in enumerate(["cc", "aa", "bb"], 1))
    order = f'<orderInteraction responseIdentifier="R"><prompt>Which?</prompt>{OPTIONS}</orderInteraction>'
    for bank in (
        moodle("ordering", "Which?", *answers),
        read_gift("Which?{>0 ALL VERTICAL ALL_OR_NOTHING SHOW\ncc\naa\nbb\n}"),
        qti(quiz(item(choices("Ordered"), rule(equal("c") + equal("a") + equal("b"))))),
        qti(item21(order, "cab", cardinality="ordered")),
    ):
        assert keys(bank) == ("Which?", [("ordering", "+cc", "+aa", "+bb")])


def test_qti_blanks_each_keep_their_own_key(qti):
    menus = choices(ident="response_x") + choices(ident="response_y")
    rules = rule(equal("b", "response_x"), 50, "Add"), rule(equal("c", "response_y"), 50, "Add")
    gaps = [("single", "aa", "+bb", "cc"), ("single", "aa", "bb", "+cc")]
    assert keys(qti(quiz(item(menus, *rules, stem="From [x] to [y].")))) == ("From [[1]] to [[2]].", gaps)

    boxes = material("to").join(f"<response_str ident='{name}'><render_fib/></response_str>" for name in "xy")
    typed = qti(quiz(item(boxes, rule(equal("Rome", "x") + equal("Oslo", "y")), stem="From")))
    assert keys(typed) == ("From [[1]] to [[2]]", [("short", "+Rome"), ("short", "+Oslo")])

    options = OPTIONS.replace("simple", "inline")
    menu = f'<inlineChoiceInteraction responseIdentifier="R">{options}</inlineChoiceInteraction>'
    second = (
        '<responseDeclaration identifier="N" baseType="integer"><correctResponse><value>7</value></correctResponse>'
    )
    body = f'<p>From {menu} to <textEntryInteraction responseIdentifier="N"/>.</p>'
    mixed = qti(item21(body, "b", more=f"{second}</responseDeclaration>"))
    assert keys(mixed) == ("From [[1]] to [[2]].", [gaps[0], ("numeric", "+7")])

    words = '<gapText identifier="W">winter</gapText><gapText identifier="S">summer</gapText>'
    body = (
        f'<gapMatchInteraction responseIdentifier="R">{words}<p>Now is <gap identifier="G"/>.</p></gapMatchInteraction>'
    )
    dragged = qti(item21(body, ["W G"], kind="directedPair", cardinality="multiple"))
    assert keys(dragged) == ("Now is [[1]].", [("single", "+winter", "summer")])


def test_a_passage_stays_with_its_questions_up_to_the_next_passage_or_category():
    bank = read_gift(
        "Zero? {T}\n\n::p:: Ann has a cat.\n\nOne? {T}\n\nTwo? {T}\n\nBob has a dog.\n\nThree? {T}\n\n"
        '$CATEGORY: Other\n\nFour? {T}\n\n[html]<img src="gone.png">\n\nFive? {T}'
    )
    ann, bob = "Ann has a cat.", "Bob has a dog."
    assert [found.question.passage for found in bank.found] == ["", ann, ann, bob, "", "⟦missing image: gone.png⟧"]
    assert "each of the 2 questions" in bank.skipped[0].reason


def test_qti_passages_come_from_an_item_a_section_or_a_stimulus(qti, tmp_path):
    asked = item(choices(), rule(equal("a")))
    assert only(qti(quiz(item("", stem="Read me.", ident="t"), asked))).passage == "Read me."
    section = f"<section><presentation_material>{material('Read me.')}</presentation_material>{asked}</section>"
    assert [found.question.passage for found in qti(quiz(section, asked)).found] == ["Read me.", ""]
    test = '<assessmentSection><rubricBlock view="candidate">First.</rubricBlock>'
    test += '<rubricBlock view="scorer">No.</rubricBlock>'
    files = {
        "a.xml": item21(CHOOSE, "a", more='<assessmentStimulusRef href="texts/s.xml"/>'),
        "texts/s.xml": "<assessmentStimulus><stimulusBody><p>Read <b>me</b>.</p></stimulusBody></assessmentStimulus>",
        "test.xml": f'<assessmentTest>{test}<assessmentItemRef href="a.xml"/></assessmentSection></assessmentTest>',
    }
    write_zip(tmp_path / "bank.zip", files)
    assert only(read_qti(tmp_path / "bank.zip")).passage == "First.\n\nRead **me**."
    assert "Import the whole zip" in qti(files["a.xml"]).skipped[0].reason


def test_exports_carry_the_shapes_that_their_format_has_and_name_the_others(tmp_path):
    course = shapes.course(tmp_path)
    gaps, ordering, _card, *parts = (replace(q, chapter="Shapes", after="") for q in course.questions)
    awkward = replace(gaps.gaps[0], choices=(Choice(r"$\frac{1}{2}$", True, "a # b"), Choice("=~5} & 50%")))
    typed = replace(gaps.gaps[1], choices=(Choice("a<b & c*d", True), Choice("C#", True)))
    gaps = replace(gaps, gaps=(awkward, typed, gaps.gaps[2]))
    lone = replace(gaps, id="lone", text="[[1]]", gaps=gaps.gaps[2:])
    course = replace(course, questions=(*(replace(q, chapter="shapes") for q in (gaps, lone)), *course.questions[1:]))
    xml, gift = write_moodle_xml(course), write_gift(course)
    read = read_moodle_xml(parse_xml(xml, "out.xml"))
    assert [found.question for found in read.found] == [gaps, lone, ordering, *parts]
    assert [found.question for found in read_gift(gift).found] == parts
    assert b"Recall cards are left out: card." in xml
    assert "GIFT has no gaps or ordering, so these are left out: gaps, lone, ordering." in gift


@pytest.mark.parametrize(
    ("written", "summary", "right", "wrong"),
    [
        (
            ("cloze", CLOZE),
            "The sky is {blue; green} and snow is _____.",
            "part 1: blue; part 2: white",
            "part 1: green; part 2: white",
        ),
        (("cloze", "It makes {1:NM:=4}."), "It makes _____.", "part 1: 4", "part 1: 5"),
        (
            ("ddwtos", "[[2]] [[1]].", *WORDS),
            "[[2]] [[1]].\n; [[1]] -> {Cats / Cows}; [[2]] -> {moo / purr}",
            "{Cats} {purr}",
            "{Cats} {moo}",
        ),
        (("ddwtos", "Cats [[1]].", *WORDS), "Cats [[1]].\n; [[2]] -> {purr / moo}", "{purr}", "{moo}"),
    ],
)
def test_moodle_s_past_responses_find_their_gaps(written, summary, right, wrong):
    question = only(moodle(*written))
    finder = QuestionFinder([question], "en")
    assert finder.find(summary, right) == question
    assert [finder.marked(question, text)[1] for text in (right, wrong)] == [True, False]
