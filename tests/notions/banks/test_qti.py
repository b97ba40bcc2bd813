"""QTI 1.2 and 2.1 items and packages."""

from html import escape

import pytest

from notions.formats.banks.qti.reader import read_qti
from notions.formats.faults import BadFile
from notions.formats.text.markdown import images_of
from tests.workbooks import png, write_zip


def material(text, kind="plain"):
    return f'<material><mattext texttype="text/{kind}">{escape(text)}</mattext></material>'


def choices(cardinality="Single", ident="r", prompt=""):
    labels = "".join(f'<response_label ident="{n}">{material(n * 2)}</response_label>' for n in "abc")
    offered = f"<render_choice>{labels}</render_choice>"
    return f'<response_lid ident="{ident}" rcardinality="{cardinality}">{prompt}{offered}</response_lid>'


def equal(value, ident="r"):
    return f'<varequal respident="{ident}">{value}</varequal>'


def between(low, high):
    return f"<vargte>{low}</vargte><varlte>{high}</varlte>"


def rule(condition, marks=100, action="Set", variable="SCORE", shows=""):
    change = "" if marks is None else f'<setvar action="{action}" varname="{variable}">{marks}</setvar>'
    feedback = shows and f'<displayfeedback linkrefid="{shows}"/>'
    return f"<respcondition><conditionvar>{condition}</conditionvar>{change}{feedback}</respcondition>"


def item(response, *rules, stem="Which?", more="", ident="q"):
    return (
        f'<item ident="{ident}"><presentation>{material(stem, "html")}{response}</presentation>'
        f"<resprocessing>{''.join(rules)}</resprocessing>{more}</item>"
    )


def quiz(*items):
    body = f'<assessment ident="z" title="Week 1"><section ident="s">{"".join(items)}</section></assessment>'
    return f'<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">{body}</questestinterop>'


def item21(body, correct=(), mapping=None, kind="identifier", cardinality="single", more=""):
    values = "".join(f"<value>{value}</value>" for value in correct)
    entries = "".join(f'<mapEntry mapKey="{key}" mappedValue="{marks}"/>' for key, marks in (mapping or {}).items())
    return (
        '<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="q">'
        f'<responseDeclaration identifier="R" baseType="{kind}" cardinality="{cardinality}">'
        f"<correctResponse>{values}</correctResponse><mapping>{entries}</mapping></responseDeclaration>"
        f"<itemBody>{body}</itemBody>{more}</assessmentItem>"
    )


def processing(test):
    score = '<setOutcomeValue identifier="SCORE"><baseValue>1</baseValue></setOutcomeValue>'
    condition = f"<responseCondition><responseIf>{test}{score}</responseIf></responseCondition>"
    return f"<responseProcessing>{condition}</responseProcessing>"


TYPED = "<response_str ident='r'><render_fib/></response_str>"
NUMBER = "<response_str ident='r'><render_fib fibtype='Decimal'/></response_str>"
OPTIONS = "".join(f'<simpleChoice identifier="{n}">{n * 2}</simpleChoice>' for n in "abc")
CHOOSE = f'<choiceInteraction responseIdentifier="R"><prompt>Which?</prompt>{OPTIONS}</choiceInteraction>'
ENTRY = '<p>It is <textEntryInteraction responseIdentifier="R"/> today.</p>'
RESPONSE = '<variable identifier="R"/>'


@pytest.fixture
def read(tmp_path):
    def bank_of(text):
        (tmp_path / "bank.xml").write_text(quiz(text) if text.startswith("<item ") else text)
        return read_qti(tmp_path / "bank.xml")

    return bank_of


def key_of(bank):
    (found,) = bank.found
    return found.question.kind, *(choice.text for choice in found.question.choices if choice.correct)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        (item(choices(), rule(equal("b"))), ("single", "bb")),
        (item(choices(), rule(equal("a"), 50), rule(equal("c")), rule("<other/>", 0)), ("single", "cc")),
        (item(choices(), rule(f"<not>{equal('b')}</not>", 0), rule("<other/>")), ("single", "bb")),
        (
            item(choices(), rule(equal("a"), 1, "Add", "D2L_Incorrect"), rule(equal("b"), 1, "Add", "D2L_Correct")),
            ("single", "bb"),
        ),
        (item(choices(), rule(equal("a"), 1, "Subtract"), rule(equal("b"), "SCORE.max")), ("single", "bb")),
        (
            item(choices("Multiple"), rule(f"<and>{equal('a')}<not>{equal('b')}</not>{equal('c')}</and>")),
            ("multiple", "aa", "cc"),
        ),
        (
            item(choices("Multiple"), *(rule(equal(n), m, "Add") for n, m in zip("abc", (2, 1, -1), strict=True))),
            ("multiple", "aa", "bb"),
        ),
        (item(TYPED, rule(equal("x&lt;y") + equal("less")), rule(equal("near"), 20)), ("short", "x<y", "less")),
        (item21(CHOOSE, "b"), ("single", "bb")),
        (item21(CHOOSE, mapping={"a": 0.5, "c": 1}), ("single", "cc")),
        (item21(CHOOSE, mapping={"a": 1, "b": -2, "c": 2}, cardinality="multiple"), ("multiple", "aa", "cc")),
        (item21(CHOOSE, more=processing(f"<match>{RESPONSE}<baseValue>c</baseValue></match>")), ("single", "cc")),
        (item21(ENTRY, ["wet"], {"wet": 1, "rainy": 1, "damp": 0.5}, "string"), ("short", "wet", "rainy")),
    ],
    ids=lambda value: "-".join(value) if isinstance(value, tuple) else "",
)
def test_the_key_is_what_earns_full_marks(read, text, key):
    assert key_of(read(text)) == key


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (item(choices()), "no key"),
        (item(choices(), rule(equal("z"))), "no key"),
        (item(choices(), rule(equal("a"), None, shows="correct_fb")), "no key"),
        (item(choices(), rule(equal("a")), rule(equal("b"))), "2 earn full marks"),
        (item(choices("Multiple"), rule(f"<or>{equal('a')}{equal('b')}</or>")), "more than one set"),
        (item(choices("Ordered"), rule(equal("a") + equal("b"))), "order"),
        (item(choices(), rule(equal("a"), "NaN")), "where a number should be"),
        (item(TYPED, rule("<varsubstring>cell</varsubstring>")), "pattern"),
        (item(choices() + choices(ident="s").replace("aa", "dd"), rule(equal("a") + equal("a", "s"))), "several parts"),
        (item(NUMBER, rule("<vargte>3</vargte>")), "beyond a bound"),
        (item21(CHOOSE), "no key"),
        (item21(CHOOSE, "z"), "does not name"),
        (item21(CHOOSE, "a", {"b": 1}), "not the one that earns"),
        (item21(CHOOSE + ENTRY, "a"), "several parts"),
        (item21(CHOOSE, "a", more="<templateProcessing><setCorrectResponse/></templateProcessing>"), "changes"),
        (item21('<extendedTextInteraction responseIdentifier="R"/>'), "essay"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_what_cannot_be_marked_is_listed_with_its_reason(read, text, reason):
    bank = read(text)
    assert (bank.found, [skipped.where for skipped in bank.skipped]) == ([], ["question 1"])
    assert reason in bank.skipped[0].reason


@pytest.mark.parametrize(
    "text",
    [
        item(NUMBER, rule(f"<or>{equal(20)}<and>{between(19.9, 20.100000000000001)}</and></or>")),
        item(TYPED, rule(between(19.9, 20.1))),
        item21(ENTRY, [20], kind="float", more=processing('<equal toleranceMode="absolute" tolerance="0.1"/>')),
        item21(ENTRY, [20], kind="float", more=processing('<equal toleranceMode="relative" tolerance="0.5 0.5"/>')),
    ],
    ids=["margin", "range", "absolute", "per cent"],
)
def test_a_range_becomes_an_answer_and_a_tolerance(read, text):
    bank = read(text)
    assert (key_of(bank), bank.found[0].question.tolerance) == (("numeric", "20"), 0.1)


def test_answers_with_different_margins_accept_nothing_that_was_wrong(read):
    (found,) = read(item(NUMBER, rule(between(1, 3)), rule(between(9.5, 10.5)))).found
    assert ([c.text for c in found.question.choices], found.question.tolerance, len(found.notes)) == (
        ["2", "10"],
        0.5,
        1,
    )


def test_a_canvas_formula_question_takes_its_first_worked_set(read):
    values = '<var_sets><var_set><var name="x">4.0</var><answer>8.0</answer></var_set></var_sets>'
    calculated = f"<calculated><answer_tolerance>5%</answer_tolerance>{values}</calculated>"
    more = f"<itemproc_extension>{calculated}</itemproc_extension>"
    bank = read(item(NUMBER, rule("<other/>"), stem="Double [x].", more=more))
    assert (key_of(bank), bank.found[0].question.text, bank.found[0].question.tolerance) == (
        ("numeric", "8"),
        "Double 4.",
        0.4,
    )


def test_matching_keeps_its_pairs_and_tells_of_spare_answers(read):
    prompts = choices(ident="p", prompt=material("one")) + choices(ident="q", prompt=material("two"))
    sides = (
        "".join(f'<simpleAssociableChoice identifier="{n}">{n}</simpleAssociableChoice>' for n in side)
        for side in (["one", "two"], ["aa", "bb", "cc"])
    )
    sets = "".join(f"<simpleMatchSet>{side}</simpleMatchSet>" for side in sides)
    for text in (
        item(prompts, rule(equal("c", "p"), 50, "Add"), rule(equal("a", "q"), 50, "Add")),
        item21(
            f'Match.<matchInteraction responseIdentifier="R">{sets}</matchInteraction>',
            ["two aa", "one cc"],
            cardinality="multiple",
        ),
    ):
        (found,) = read(text).found
        assert [(pair.text, pair.match) for pair in found.question.choices] == [("one", "cc"), ("two", "aa")]
        assert "match nothing" in found.notes[0]


def test_feedback_goes_to_its_choice_and_never_into_the_question(read):
    said = "".join(f'<itemfeedback ident="{n}">{material(n.title())}</itemfeedback>' for n in ("always", "no"))
    old = item(
        choices(),
        rule("<other/>", None, shows="always"),
        rule(equal("a"), None, shows="no"),
        rule(equal("b")),
        more=said,
    )
    inline = CHOOSE.replace("aa<", 'aa<feedbackInline identifier="a">No</feedbackInline><')
    secret = (
        '<rubricBlock view="scorer">It is b.</rubricBlock><feedbackBlock identifier="SOLUTION">Always</feedbackBlock>'
    )
    for text in (old, item21(secret + inline, "b")):
        question = read(text).found[0].question
        assert (question.text, question.explanation) == ("Which?", "Always")
        assert [(choice.text, choice.feedback) for choice in question.choices] == [("aa", "No"), ("bb", ""), ("cc", "")]


def test_an_index_in_the_text_is_not_taken_for_a_blank(read):
    assert read(item(choices(), rule(equal("a")), stem="What is x[r]?")).found[0].question.text == "What is x[r]?"


def test_a_blank_and_mathml_keep_their_places(read):
    half = (
        '<m:math xmlns:m="http://www.w3.org/1998/Math/MathML"><m:mfrac><m:mn>1</m:mn><m:mn>2</m:mn></m:mfrac></m:math>'
    )
    (found,) = read(item21(f"<script/><p>{half}</p>{ENTRY}", ["half"], kind="string")).found
    assert found.question.text == "$\\frac{1}{2}$\n\nIt is _____ today."


def test_a_package_gives_its_tests_chapters_order_and_images_and_names_what_it_lacks(tmp_path):
    def section(title, *names):
        links = "".join(f'<assessmentItemRef href="../items/{name}.xml"/>' for name in names)
        return f'<assessmentSection title="{title}">{links}</assessmentSection>'

    files = {
        "items/a.xml": item21(f'<img src="my%20map.png"/>{CHOOSE}', "a"),
        "items/b.xml": item21(CHOOSE, "b"),
        "items/broken.xml": "<assessmentItem>",
        "items/my map.png": png("red"),
        "my map.png": png("blue"),
        "__MACOSX/items/._a.xml": "<assessmentItem",
        "tests/t.xml": f"<assessmentTest>{section('Rivers', 'b', 'gone')}{section('Maps', 'a')}</assessmentTest>",
    }
    bank = read_qti(write_zip(tmp_path / "bank.zip", files))
    assert [(f.where, f.question.chapter) for f in bank.found] == [("items/b.xml", "Rivers"), ("items/a.xml", "Maps")]
    assert [bank.media[name] for name in images_of(bank.found[1].question.text)] == [png("red")]
    assert [skipped.where for skipped in bank.skipped] == ["items/broken.xml", "items/gone.xml"]


def test_a_canvas_course_export_gives_each_question_once_and_names_a_missing_bank(tmp_path):
    question = item(choices(), rule(equal("a")), stem='<img src="%24IMS-CC-FILEBASE%24/Maps/a.png?canvas_download=1">')
    drawn = "<selection_ordering><selection><sourcebank_ref>pool7</sourcebank_ref></selection></selection_ordering>"
    files = {
        "z/assessment_qti.xml": quiz(question),
        "non_cc_assessments/z.xml.qti": quiz(question, f"<section>{drawn}</section>"),
        "web_resources/Maps/a.png": png(),
    }
    bank = read_qti(write_zip(tmp_path / "course.imscc", files))
    assert ([found.question.chapter for found in bank.found], list(bank.media.values())) == (["Week 1"], [png()])
    assert ["pool7" in skipped.reason for skipped in bank.skipped] == [True]


def test_an_image_is_never_read_from_outside_the_file(read, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    assert read(item21(f'<img src="{tmp_path}/a.png"/>{CHOOSE}', "a")).media == {}


def test_a_zip_with_no_questions_is_refused(tmp_path):
    with pytest.raises(BadFile, match="no QTI"):
        read_qti(write_zip(tmp_path / "bank.zip", {"letter.xml": "<letter/>"}))
