import pytest

from notions.course.question import Question
from notions.formats.banks.gift.reader import read_gift


def only(text: str, language: str = "en") -> Question:
    bank = read_gift(text, language)
    assert (len(bank.found), bank.skipped) == (1, [])
    return bank.found[0].question


def marked(question: Question) -> list[str]:
    return ["+" * c.correct + c.text + (f" > {c.match}" if c.match else "") for c in question.choices]


@pytest.mark.parametrize(
    ("gift", "kind", "text", "choices"),
    [
        ("Pick {~a =b ~c}", "single", "Pick", ["a", "+b", "c"]),
        ("Pick{~a=b~c}", "single", "Pick", ["a", "+b", "c"]),
        ("Pick { ~ a = b ~ c }", "single", "Pick", ["a", "+b", "c"]),
        ("Ice is {~hot =cold} today.", "single", "Ice is _____ today.", ["hot", "+cold"]),
        ("Pick {~%50%a ~%50%b ~%-100%c}", "multiple", "Pick", ["+a", "+b", "c"]),
        ("Pick {=a ~%50%b ~c}", "single", "Pick", ["+a", "b", "c"]),
        ("Ice is hot.{false}", "truefalse", "Ice is hot.", ["True", "+False"]),
        ("::Ice is cold:: {T}", "truefalse", "Ice is cold", ["+True", "False"]),
        ("2+2? {=four =4 =%50%five}", "short", "2+2?", ["+four", "+4"]),
        ("One? {Un}", "short", "One?", ["+Un"]),
        ("Pair {=a -> 1 =b -> 2 = -> 3}", "matching", "Pair", ["+a > 1", "+b > 2"]),
        (r"Is 1\:2 \= \{a\}? {=\~ ~\#}", "single", "Is 1:2 = {a}?", ["+~", "#"]),
        # As people write it, with nothing escaped.
        ("At 9:00, x = 2 #1. Pick {~a ~=b}", "single", "At 9:00, x = 2 #1. Pick", ["a", "+b"]),
        ("Solve {\n~x = 1\n=x = 2\n~x=3\n}", "single", "Solve", ["x = 1", "+x = 2", "x=3"]),
        ("Solve {=x = 2 ~x = 3}", "single", "Solve", ["+x = 2", "x = 3"]),
        ("Pick {\n=a~b\n~c\n}", "single", "Pick", ["+a", "b", "c"]),
        (
            "[html]Pick { ~<p>a</p>\n~<p>b\nb</p>#No =<p>c</p>#Yes ~<p>d\nd</p>#No}",
            "single",
            "Pick",
            ["a", "b b", "+c", "d d"],
        ),
        ("Half is {#50} %", "numeric", "Half is _____ %", ["+50"]),
        ("Is {1, 2} a set? {T}", "truefalse", "Is {1, 2} a set?", ["+True", "False"]),
        ("Pick {=C# ~Java}", "single", "Pick", ["+C#", "Java"]),
        ("Pick {=$5 ~$10}", "single", "Pick", ["+$5", "$10"]),
        ("Tag? {=<br> ~<p>}", "single", "Tag?", ["+<br>", "<p>"]),
        ("Go {=http://a.org/~me?id=2 ~b}", "single", "Go", ["+http://a.org/~me?id=2", "b"]),
        ('[html]Go {=<span style="color:#f00">a</span> ~b}', "single", "Go", ["+a", "b"]),
        ("::t::\n\nPick\n\n{\n\n=a\n\n~b\n\n}", "single", "Pick", ["+a", "b"]),
    ],
)
def test_a_question_is_read_as_its_author_meant(gift: str, kind: str, text: str, choices: list[str]) -> None:
    question = only(gift)
    assert (question.kind, question.text, marked(question)) == (kind, text, choices)


@pytest.mark.parametrize(
    ("written", "latex"),
    [
        (r"\(\frac{1}{2} \neq \{x\}\)", r"\frac{1}{2} \neq \{x\}"),
        (r"\(\frac\{1\}\{2\} \neq x \= 1\)", r"\frac{1}{2} \neq x = 1"),
        (r"\\(\\frac\{1\}\{2\} \\neq \\\{x\\\}\\)", r"\frac{1}{2} \neq \{x\}"),
        (r"$A = \{1, 2\}$", r"A = \{1, 2\}"),
        (r"$$\nu = a<b$$", r"\nu = a<b"),
        (r"\(\begin{matrix}1 \\ 2\end{matrix}\)", r"\begin{matrix}1 \\ 2\end{matrix}"),
    ],
)
@pytest.mark.parametrize("format", ["", "[html]"])
def test_maths_stays_whole_however_it_was_escaped(written: str, latex: str, format: str) -> None:
    question = only(f"{format}Is {written} so? {{={written} ~no}}")
    assert (question.text, marked(question)) == (f"Is ${latex}$ so?", [f"+${latex}$", "no"])


@pytest.mark.parametrize(
    ("answers", "key", "tolerance"),
    [
        ("3.142:0.001", "3.142", 0.001),
        ("-5..1", "-2", 3),
        ("=7:0 =%50%7:2", "7", 0),
        ("3:2~#No", "3", 2),
        ("1,5", "1.5", 0),
    ],
)
def test_numbers_have_a_point_in_any_language(answers: str, key: str, tolerance: float) -> None:
    question = only(f"How many? {{#{answers}}}", "fr")
    assert (marked(question), question.tolerance) == ([f"+{key}"], tolerance)


def test_feedback_goes_to_the_choice_that_earns_it() -> None:
    question = only("Ice is cold.{T#Touch it.#Yes.####It is frozen.}")
    assert [choice.feedback for choice in question.choices] == ["Yes.", "Touch it."]
    assert question.explanation == "It is frozen."
    question = only("Sum? {\n=4#As 2+2 = 4, not ~5\n~5#No\n}")
    assert [(choice.text, choice.feedback) for choice in question.choices] == [("4", "As 2+2 = 4, not ~5"), ("5", "No")]


def test_questions_need_no_blank_line_between_them() -> None:
    bank = read_gift(
        "$CATEGORY: $course$/top/Maths/Sums\r\nOne? {=a ~b}\r\nTwo.{T}\r\nWhy? {}\r\n"
        "// [id:x3]\r\n::3:: Three? {#3}\r\n"
        "$CATEGORY: Art\r\nFour {\r\n=a\r\n~b\r\n}"
    )
    assert [(f.where, f.question.id, f.question.chapter, f.question.text) for f in bank.found] == [
        ("line 2", "", "Maths / Sums", "One?"),
        ("line 3", "", "Maths / Sums", "Two."),
        ("line 6", "x3", "Maths / Sums", "Three?"),
        ("line 8", "", "Art", "Four"),
    ]
    assert [skipped.where for skipped in bank.skipped] == ["line 4"]


@pytest.mark.parametrize(
    ("gift", "reason"),
    [
        ("Why? {}", "essay"),
        ("Read on.", "a passage"),
        ("The set {1, 2} is finite.", "a passage"),
        ("Pick {~a ~b}", "no key"),
        ("Pick {~x=1 ~x=2}", "no key"),
        ("Pick {\n~x = 1\n~y\n}", "no key"),
        ("Pick {~%50%a ~b}", "full marks"),
        ("Pick {a ~b}", "not certain"),
        ("Pick {=a ~a}", "the same"),
        ("Pick {=a ~b", "never closed"),
        ("A {=a} and a {T}", "gap 2 must be typed"),
        ("Name? {=*}", "any answer"),
        ("How many? {#some}", "number"),
        (r"Is \(\nosuch\) so? {T}", "nosuch"),
    ],
)
def test_what_cannot_be_marked_is_skipped_with_its_line_and_reason(gift: str, reason: str) -> None:
    bank = read_gift(f"First {{T}}\n\n{gift}\n\nLast {{F}}")
    assert [found.question.text for found in bank.found] == ["First", "Last"]
    [skipped] = bank.skipped
    assert skipped.where == "line 3"
    assert reason in skipped.reason


def test_a_fault_in_feedback_costs_only_the_feedback() -> None:
    [found] = read_gift(r'[html]Pick {=a#\(\nosuch\) ~b ####See <img src="gone.png">this.}').found
    assert (found.question.choices[0].feedback, found.question.explanation) == ("", "See this.")
    assert len(found.notes) == 2
