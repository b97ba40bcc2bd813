"""Questions with variables: how their numbers are written, which variants are kept, and which one is asked."""

import time
from dataclasses import replace
from fractions import Fraction

import pytest

from notions.course.content import Chapter, Course, Reading
from notions.course.question import Question
from notions.errors import Refused
from notions.formats.folder.question_file import read_question
from notions.formats.folder.reader import read_course
from notions.formats.folder.writer import folder_files
from notions.formats.release_writer import chapter_text, trial_release
from notions.formats.variants.making import with_variants
from notions.formats.variants.templates import Template
from notions.formats.variants.variables import Variables
from notions.learner import snapshot
from notions.learner.brief import Brief, Purpose
from notions.learner.progress import question_of
from notions.learner.regrades import can_regrade
from notions.learner.state import Learner
from notions.plain import converter, to_json
from notions.quiz.sitting import Sitting

SUM = {"kind": "numeric", "variables": "a = 2 to 9; b = 11 to 19", "text": "<<a>> + <<b>>", "answer": "<<a + b>>"}


def read(language="en", **table):
    return read_question({"id": "q"} | table, "c", language)


def picked(variables, *choices):
    options = [{"text": text, "correct": not place} for place, text in enumerate(choices)]
    return read(variables=variables, text="Pick, for <<a>>.", choices=options)


def course_of(*questions):
    return Course("Sums", chapters=(Chapter("c", "C", 7),), questions=questions)


@pytest.mark.parametrize(
    ("template", "a", "b", "expected"),
    [
        ("$<<a>>x + <<b>>$", 1, -3, "$x - 3$"),
        ("$<<a>>x - <<b>>y$", -1, -1, "$-x + y$"),
        ("$<<a>>x^2 + <<b>>$", 11, 0, "$11x^2$"),
        ("$<<a>>(x + <<b>>) = 1$", 21, 0, "$21(x) = 1$"),
        ("$<<a>> + <<b>> = <<a + b>>$", 1, 0, "$1 + 0 = 1$"),
        ("$y = -<<a>>x$", -2, 0, "$y = 2x$"),
        ("$<<a>> - (<<b>>)$", -2, -3, "$-2 - (-3)$"),
        (r"$<<a>>^2 \times <<b>>$", -2, -3, r"$(-2)^2 \times (-3)$"),
        ("$x^<<a>> y^{<<b>>} 2^<<b>>$", 12, 1, "$x^{12} y 2^1$"),
        ("$<<a/b>>^2$", 1, 3, r"$\left(\frac{1}{3}\right)^2$"),
        ("$<<a/b>>$ and <<a/b>>", -7, 3, r"$-\frac{7}{3}$ and −7/3"),
        ("$<<a/b as mixed>> = <<a/b as fraction>> = <<a/b>>$", 10, 4, r"$2\frac{1}{2} = \frac{5}{2} = 2.5$"),
        ("<<a>>m, or 5 + <<b>> × <<b>>", 1, -3, "1m, or 5 − 3 × (−3)"),
        ("It costs $<<a>> or $<<b>>.", -1, 2, "It costs $−1 or $2."),
        ("<<a/b to 2 places>> <<-1/1000 to 1 place>> <<a/b to 1 figure>>", 1, 8, "0.13 0.0 0.1"),
        ("<<9.99 to 2 figures>> <<sqrt(a)>> <<1/b as decimal>>", 2, 3, "10 1.41421 0.333333"),
        ("$<<a>> < <<b>>$, <<b>>", 2027, 12000, "$2027 < 12\\,000$, 12\u00a0000"),
    ],
)
def test_numbers_are_written_as_a_person_would(template, a, b, expected):
    filled = Template(template, Variables("a = 1 to 2; b = 1 to 2"), ".").fill({"a": Fraction(a), "b": Fraction(b)})
    assert filled == expected


def test_decimals_follow_the_language_but_a_key_does_not():
    table = SUM | {"variables": "a = one of 1.5, 2.5; b = 0.25", "text": "<<a>> et $<<b>>$"}
    found = {(each.text, each.choices[0].text) for each in read("fr", **table).variants}
    assert found == {("1,5 et $0{,}25$", "1.75"), ("2,5 et $0{,}25$", "2.75")}


def test_ranges_lists_rows_and_conditions_give_every_combination_that_they_allow():
    variables = 'a = -1 to 2 except 0\nb = a to 2 step 1.5\nit, n = one of ("a; b", 1), ("c, d", 2)\nwhere b != n'
    question = read(**SUM | {"variables": f"{variables}\n50 variants", "text": "<<a>> <<b>> <<it>>"})
    expected = ["−1 −1 a; b", "−1 −1 c, d", "−1 0.5 a; b", "−1 0.5 c, d", "−1 2 a; b", "1 1 c, d", "2 2 a; b"]
    assert sorted(each.text for each in question.variants) == sorted(expected)


def test_the_draws_never_change():
    """If they did, importing a folder again would start its questions' statistics afresh."""
    assert [each.text for each in read(**SUM).variants[:3]] == ["6 + 14", "9 + 14", "3 + 14"]


def test_variants_share_a_version_and_survive_storage():
    question = read(**SUM)
    stored = converter.loads(to_json(question), Question)
    assert len({each.text for each in stored.variants}) == 10
    assert {each.version for each in stored.variants} == {question.version}
    assert all(sum(map(int, each.text.split("+"))) == int(each.choices[0].text) for each in stored.variants)
    assert set(chapter_text([stored], Reading()).typeset.documents) == {each.text for each in stored.variants}


def test_a_wording_fix_keeps_the_statistics_and_a_new_key_can_be_regraded():
    old = read(**SUM | {"variables": SUM["variables"] + "; c = a - b", "answer": "<<c>>"})
    fixed = read(**SUM | {"variables": SUM["variables"] + "; c = a + b", "answer": "<<c>>"})
    reworded = read(**SUM | {"text": "Add <<a>> to <<b>>.", "hints": ["Start at <<b>>."]})
    assert old.item != fixed.item == reworded.item
    assert fixed.version != reworded.version
    assert can_regrade(old, fixed)
    assert not can_regrade(old, read(**SUM | {"variables": "a = 2 to 99; b = 11 to 19"}))
    assert not can_regrade(read(kind="numeric", text="1 + 1", answer=3), fixed)


def test_steps_gaps_and_passages_vary_with_their_question():
    question = read(
        kind="gaps",
        variables="a = 2 to 3",
        passage="A box holds <<a>>.",
        text="<<a>> boxes hold [[1]].",
        gaps=[{"answer": "<<a^2>>"}],
        steps=[{"kind": "numeric", "text": "Halve <<a>>.", "answer": "<<a/2>>"}],
    )
    found = {(q.passage, q.gaps[0].choices[0].text, q.steps[0].question.choices[0].text) for q in question.variants}
    assert found == {("A box holds 2.", "4", "1"), ("A box holds 3.", "9", "1.5")}


def test_values_that_make_choices_clash_are_left_out_with_a_warning():
    question = picked("a = 1 to 5", "<<a^2>>", "<<2a>>", r"$\frac{<<6a>>}{2}$")
    assert sorted(each.choices[0].text for each in question.variants) == ["1", "16", "25"]
    assert sorted(question.variation.warnings) == [
        "Choices 1 and 2 are equal. Draws left out for this: 1, such as a = 2.",
        "Choices 1 and 3 are equal. Draws left out for this: 1, such as a = 3.",
    ]


def test_choices_that_are_always_equal_are_meant_to_be():
    assert len(picked("a = 2 to 6", r"$\frac{1}{<<a>>}$", r"$\frac{2}{<<2a>>}$").variants) == 5


def test_a_variable_can_give_the_tolerance():
    question = read(**SUM | {"variables": "a = one of 100, 200; b = 0; tolerance = a / 100"})
    assert {(each.choices[0].text, each.tolerance) for each in question.variants} == {("100", 1), ("200", 2)}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"variables": "a = 2 to 9"}, "“b” uses a name that is not among the variables: a"),
        ({"variables": "a = 2; b = 3"}, "none of them varies"),
        ({"variables": "a from 2 to 9"}, "“a from 2 to 9” is not like"),
        ({"variables": "a = 1,5 to 9"}, "write decimals with a point"),
        ({"variables": "a = 9 to 2; b = 1"}, "A range must go upwards"),
        ({"variables": "a = 1 to 9; a = 1 to 9"}, "the name “a” is taken"),
        ({"variables": 'a = one of "x", "y"; b = 1'}, "calculates with “a”"),
        ({"variables": "a = 1 to 9; b = 1; where a"}, "must be a comparison"),
        ({"variables": "a = 1 to 10^6; b = a; where sin(a) > 2"}, "give no variant. Widen"),
        ({"variables": "a = 1 to 9; b = 9^9^9^9"}, "too large"),
        ({"variables": "a, b = one of (1, 2), (3)"}, "must give 2 values"),
        ({"variables": "a = 1 to 9; b = 1; 51 variants"}, "from 2 to 50 variants"),
        ({"variables": ""}, "its answer is not a number"),
        ({"answer": "<<pi a>>"}, "Its key is not exact"),
        ({"text": "Add.", "answer": 3}, "no text uses them"),
        ({"text": "Add."}, "only one variant"),
    ],
)
def test_a_fault_is_named_quickly(change, cause):
    began = time.process_time()
    with pytest.raises(Refused, match=cause):
        read(**SUM | change)
    assert time.process_time() - began < 5


def test_the_folder_holds_formulas_even_of_an_unfinished_question(tmp_path):
    sound = read(**SUM)
    course = course_of(sound, with_variants(replace(sound.as_written, id="r"), "a = 1 to", "en"))
    for name, data in folder_files(course).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert "answer = '<<a + b>>'" in (tmp_path / "questions/c.toml").read_text()
    assert read_course(tmp_path).questions == course.questions


def sat(learner, brief, number):
    """A quiz every minute, all right. Gives the sitting, and each question's text and whether it was called seen."""
    sitting, asked = Sitting.start(f"s{number}", learner, brief, 1e9 + 60 * number), []
    while not sitting.finished:
        question = sitting.question
        asked.append((question.text, sitting.next_pick().seen_before))
        response = (str(sum(map(int, question.text.split("+")))),)
        sitting = sitting.after(sitting.answer(question, response, f"{number}/{len(asked)}", sitting.last_time + 1, 1))
    return sitting, asked


@pytest.mark.parametrize("brief", [Brief.of_chapter("c"), Brief(Purpose.TEST, chapters=("c",), length=5)])
def test_a_question_comes_back_with_new_numbers_which_are_evidence_until_they_run_out(brief):
    questions = [read(**SUM | {"id": f"q{n}", "variables": f"a = 1 to 3; b = {10 * n}"}) for n in range(5)]
    learner, asked = Learner.new(trial_release(course_of(*questions)), 7), []
    for number in range(4):
        sitting, own = sat(learner, brief, number)
        learner, asked = snapshot.thaw(snapshot.freeze(sitting.learner), learner.release, 7), asked + own
        assert all(answer.correct for answer in sitting.answers)
        assert [question_of(answer, learner.release).text for answer in sitting.answers] == [text for text, _ in own]
    assert len({text for text, _ in asked[:15]}) == 15
    assert [seen for _, seen in asked] == [False] * 15 + [True] * 5
    assert sum(day.answers for day in learner.days.values()) == 15
