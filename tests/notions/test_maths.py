import io

import pytest
from PIL import Image

from notions.course.richtext import NO_BREAK_SPACE, line_text
from notions.formats.text.latex_source import FormulaError
from notions.formats.text.maths import check_formula, formula_spans
from notions.formats.text.maths_pictures import draw, outline


def pictures(latex):
    return [draw(span.formula) for span in formula_spans(latex) if span.formula]


@pytest.mark.parametrize(
    ("latex", "reading"),
    [
        ("3x+2=5", "3x + 2 = 5"),
        (r"-4\times-7", "−4 × −7"),
        ("|-3|-(-2)", "|−3| − (−2)"),
        (r"\pi r^2", "πr^2"),
        ("a_{n+1}", "a_(n+1)"),
        (r"\sin 30^\circ", "sin 30°"),
        ("f'(x)", "f′(x)"),
        ("(3, -4)", "(3, −4)"),
        ("1{,}000+2,5", "1,000 + 2,5"),
        ("50% + 1", "50% + 1"),
        (r"x\not\in\mathbb{N}", "x ∉ ℕ"),
        (r"5\text{ cm if a<b}", "5 cm if a<b"),
        (r"\left(x+1\right)^2", "(x + 1)^2"),
    ],
)
def test_a_formula_that_fits_on_a_line_is_spaced_text(latex, reading):
    assert line_text(formula_spans(latex)) == reading
    assert pictures(latex) == []


def test_only_variables_are_italic():
    assert [span.text for span in formula_spans(r"2x+\sin\theta\mathrm{m}") if span.italic] == ["x", "θ"]


@pytest.mark.parametrize(
    ("latex", "pieces"),
    [
        ("x=-12", ["x = −12"]),
        ("12+30+45=42+45=87", ["12 + 30 + 45 =", "42 + 45 =", "87"]),
        ("100000-(20000+30000)+4", ["100000 −", "(20000 + 30000) +", "4"]),
    ],
)
def test_a_formula_wraps_only_after_a_relation_or_an_operator(latex, pieces):
    text = "".join(span.text for span in formula_spans(latex))
    assert [piece.replace(NO_BREAK_SPACE, " ") for piece in text.split(" ")] == pieces


@pytest.mark.parametrize(
    ("latex", "drawn"),
    [
        (r"\frac{x+1}{2}=\sqrt{3}", ["(x + 1)/2", "√3"]),
        (r"\left(\frac{2}{3}\right)^2", ["(2/3)^2"]),
        (r"A=\begin{pmatrix}1&2\\3&4\end{pmatrix}", ["(1 2; 3 4)"]),
        (r"\begin{cases}x=1\\y=2\end{cases}", ["{x = 1; y = 2"]),
        (r"\begin{aligned}x&=1\\y&=2\end{aligned}", ["x = 1; y = 2"]),
    ],
)
def test_only_the_stacked_parts_are_drawn(latex, drawn):
    assert [line_text((span,)) for span in formula_spans(latex) if span.formula] == drawn
    assert all(picture.height > 1 for picture in pictures(latex))


def test_a_mixed_number_does_not_read_as_one_fraction():
    assert line_text(formula_spans(r"2\frac{1}{3}")) == "2 1/3"


def test_a_fraction_is_a_small_white_mask_astride_the_baseline():
    (half,) = pictures(r"\frac{1}{2}")
    image = Image.open(io.BytesIO(half.png)).convert("RGBA")
    assert image.getextrema() == ((255, 255), (255, 255), (255, 255), (0, 255))
    assert image.height / half.height >= 3 * 18
    assert 0.4 < half.depth < half.height / 2
    assert len(half.png) < 1000


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"1+\fraq{1}{2}", r"\fraq is unknown"),
        (r"\sqrt{\nope}", r"\nope is unknown"),
        (r"\begin{nope}x\end{nope}", "environment nope"),
        (r"\def\a{\a\a}\a", r"\def is not supported"),
        (r"\frac{1}{2", "does not match"),
        (r"\frac{1}", "lacks a part"),
        (r"\frac{}{2}", "empty part"),
        ("x^", "incomplete"),
        (r"\frac{中}{2}", "中"),
        ("{" * 9 + "x" + "}" * 9, "more than 8 deep"),
        ("x" * 1001, "longer than 1000"),
        (r"\sqrt{" + "1" * 90 + "}", "em wide"),
    ],
    ids=lambda value: value[:30],
)
def test_a_formula_that_cannot_be_drawn_is_named_with_its_cause(latex, cause):
    with pytest.raises(FormulaError) as raised:
        formula_spans(latex)
    assert latex[:20] in str(raised.value)
    assert cause in str(raised.value)


def test_sums_that_differ_only_in_their_digits_are_laid_out_once():
    before = outline.cache_info().misses
    for number in range(100, 200):
        check_formula(rf"\frac{{{number}}}{{7}} z")
    assert outline.cache_info().misses - before <= 1


def test_a_checked_formula_is_named_with_its_own_digits_and_judged_by_its_own_sizes():
    with pytest.raises(FormulaError, match=r"frac\{12\}\{\}"):
        check_formula(r"\frac{12}{}")
    check_formula(r"\frac{1}{\hspace{11em}}")
    with pytest.raises(FormulaError, match="wide"):
        check_formula(r"\frac{1}{\hspace{99em}}")
