from fractions import Fraction

import pytest
import sympy

from notions.errors import Refused
from notions.maths.evaluation import Undefined, evaluate, holds
from notions.maths.parsing import parse
from notions.maths.writing import latex, line

VALUES = {"x": Fraction(7, 10), "y": Fraction(-3), "x_1": Fraction(5), "θ": Fraction(2)}
MEANINGS = {
    "2x²y": "2*x**2*y",
    "-x^2": "-(x**2)",
    "2^3^2": "512",
    "1/2x": "x/2",
    "2^-x y": "y/2**x",
    "1½ + 2 1/4": "15/4",
    r"$$2\frac{1}{2}$$": "5/2",
    "3x10^8": "300000000",
    "6.02e23": "602*10**21",
    "√2x": "sqrt(2)*x",
    "√(x+1)×3 ÷ 4": "3*sqrt(x+1)/4",
    r"\sqrt[3]{y}": "-3**(1/3)",
    r"\frac{5}{16{xy}^2}": "5/(16*x*y**2)",
    r"\left(x+1\right) \left(x-1\right)": "x**2-1",
    "2|y||x-1|": "2*Abs(y)*Abs(x-1)",
    "sin 2x cos x": "sin(2*x)*cos(x)",
    r"\sin^{2}\theta + \tan^{-1}(y)": "sin(2)**2+atan(y)",
    "arcsin(x)+arccos(x/2)+sec(y)+tanh(x)": "asin(x)+acos(x/2)+sec(y)+tanh(x)",
    "sin 30°": "1/2",
    r"\log_{2}(x) + log 100 + ln x": "log(x,2)+2+log(x)",
    "e^(2x) pi": "exp(2*x)*pi",
    "x₁ + x_{1}": "10",
    "5! × 50%": "60",
    "round(2.345, 2) + gcd(12, 18) + mod(7, 4) + floor(√2√2)": "235/100+6+3+2",
}


@pytest.mark.parametrize(("typed", "meaning"), MEANINGS.items())
def test_maths_is_read_as_it_is_meant_and_written_so_that_it_reads_back(typed, meaning):
    expected = sympy.sympify(meaning).subs({"x": sympy.Rational(7, 10), "y": -3})
    tree = parse(typed)
    for each in (tree, parse(latex(tree)), parse(line(tree)), parse(line(tree, ","), commas="decimal")):
        assert abs(sympy.Rational(Fraction(evaluate(each, VALUES))) / expected - 1).evalf(60) < 1e-45


def test_a_result_is_exact_where_it_can_be():
    results = [evaluate(parse(text)) for text in ("0.1 + 0.2", "√(9/4)", "(-8)^(2/3)")]
    assert results == [Fraction(3, 10), Fraction(3, 2), 4]
    assert all(isinstance(result, Fraction) for result in results)


def test_given_words_are_names_and_other_letters_are_factors():
    assert parse("2cost + abs(ab) pi e", names=["cost", "a"]).names == {"cost", "a", "b"}


@pytest.mark.parametrize(("condition", "is_true"), [("y < x <= 0.7", True), ("x != y and y > 0", False)])
def test_conditions(condition, is_true):
    assert holds(parse(condition), VALUES) is is_true


@pytest.mark.parametrize("text", ["9^9^9^9", "1/0", "√-1", "ln 0", "999999!", "tan(pi/2)", "z", "(1, 2)", "0.1^9^9"])
def test_what_has_no_value_is_refused(text):
    with pytest.raises(Undefined):
        evaluate(parse(text))


@pytest.mark.parametrize("text", ["", "2 +", "(x", "x)", "2 3", "x @ y", r"\input{a}", "(" * 200, "-" * 400 + "1"])
def test_what_cannot_be_read_is_refused(text):
    with pytest.raises(Refused):
        parse(text)


def test_latex_has_the_brackets_that_the_meaning_needs():
    assert latex(parse("-(x+1)^2/(2y) - 3*4 <= pi")) == r"-\frac{(x + 1)^{2}}{2y} - 3 \times 4 \le \pi"
