"""Hints in other programs' files."""

import pytest

from notions.course.question import Step
from notions.formats.banks.gift.writer import write_gift
from notions.formats.banks.moodle.writer import write_moodle_xml
from notions.formats.banks.reading import read_bank
from tests import builders

FILES = {
    "moodle.xml": r"""<quiz><question type="shortanswer"><questiontext><text>Which?</text></questiontext>
        <answer fraction="100"><text>b</text></answer>
        <hint format="html"><text><![CDATA[<p>Not <b>a</b>.</p>]]></text></hint>
        <hint format="html"><text></text><shownumcorrect/></hint>
        <hint format="html"><text>After it.</text></hint></question></quiz>""",
    "sheet.csv": "Question,Hint 2,Answer,Hint 1,Hint 3\nWhich?,After it.,b,Not a.,\n",
    "qti12.xml": """<questestinterop><item ident="q"><presentation><material><mattext>Which?</mattext></material>
        <response_str ident="r"><render_fib/></response_str></presentation>
        <resprocessing><respcondition><conditionvar><varequal respident="r">b</varequal></conditionvar>
        <setvar action="Set">1</setvar></respcondition></resprocessing>
        <itemfeedback ident="general_fb"><hint feedbackstyle="Incremental">
        <hintmaterial><material>
        <mattext texttype="text/html">Not &lt;b&gt;a&lt;/b&gt;.</mattext></material>
        </hintmaterial>
        <hintmaterial><material><mattext>After it.</mattext></material></hintmaterial></hint></itemfeedback>
        </item></questestinterop>""",
    "qti21.xml": """<assessmentItem identifier="q"><responseDeclaration identifier="R" baseType="string">
        <correctResponse><value>b</value></correctResponse></responseDeclaration>
        <itemBody><p>Which? <textEntryInteraction responseIdentifier="R"/></p>
        <feedbackBlock identifier="ASKHINT"><p><endAttemptInteraction title="Hint"/></p></feedbackBlock></itemBody>
        <modalFeedback identifier="HINT1">Not <b>a</b>.</modalFeedback>
        <modalFeedback identifier="HINT2">After it.</modalFeedback></assessmentItem>""",
}


@pytest.mark.parametrize("name", FILES)
def test_hints_are_imported_in_order(name, tmp_path):
    (tmp_path / name).write_text(FILES[name])
    first = "Not a." if name == "sheet.csv" else "Not **a**."
    (found,) = read_bank(tmp_path / name).found
    assert (found.question.hints, found.question.explanation, found.notes) == ((first, "After it."), "", ())


def test_moodle_xml_carries_hints_and_each_export_names_what_it_loses(tmp_path):
    hints = "Half of $x^2$.", "Is 1 < 2?"
    course = builders.course(questions=(builders.question("q", hints=hints, steps=(Step("Look."),)),))
    (tmp_path / "out.xml").write_bytes(written := write_moodle_xml(course))
    assert read_bank(tmp_path / "out.xml").found[0].question.hints == hints
    assert b"Worked steps are left out: q." in written
    assert "GIFT has no hints: q." in write_gift(course)
