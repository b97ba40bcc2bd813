from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notions.course.richtext import line_text
from notions.formats.text.html import to_html
from notions.formats.text.latex_source import FormulaError
from notions.formats.text.markdown import text_faults
from notions.formats.text.maths import formula_spans


@pytest.mark.parametrize(
    ("latex", "reading"),
    [
        (r"\ce{2H2 + O2 -> 2H2O}", "2 H_2 + O_2 → 2 H_2O"),
        (r"\ce{2H2+O2->2H2O}", "2 H_2 + O_2 → 2 H_2O"),
        (r"\ce{Na+(aq) + Cl- <=> NaCl v}", "Na^+(aq) + Cl^− ⇌ NaCl ↓"),
        (r"\ce{NH4+ + SO4^2- + Fe^{3+}}", "NH_4^+ + SO_4^(2−) + Fe^(3+)"),
        (r"\ce{[Cu(NH3)4]^2+}", "[Cu(NH_3)_4]^(2+)"),
        (r"\ce{CuSO4.5H2O}", "CuSO_4·5 H_2O"),
        (r"\ce{0.5O2}", "0.5 O_2"),
        (r"\ce{CH3-CH=CH2}", "CH_3–CH=CH_2"),
        (r"\ce{^14C}", "^14C"),
        (r"\ce{C_nH_{2n+2}}", "C_nH_(2n+2)"),
        (r"\text{of \ce{CO2}}", "of CO_2"),
        (r"\pu{8.314 J K-1 mol-1}", "8.314 J K^(−1) mol^(−1)"),
        (r"\pu{1.2e3 kJ/mol}", "1.2 × 10^3 kJ/mol"),
        (r"\pu{3 eV}", "3 eV"),
        (r"\SI{9.81}{\metre\per\second\squared}", "9.81 m s^(−2)"),
        (r"\qty[mode=text]{3e8}{m/s}", "3 × 10^8 m/s"),
        (r"\si{\kilo\gram\per\cubic\metre}", "kg m^(−3)"),
        (r"\unit{kg.m^2.s^{-2}}", "kg m^2 s^(−2)"),
        (r"\SI{5+-0.1}{\micro\ohm}", "(5 ± 0.1) µΩ"),
        (r"\SI{90}{\degree}", "90°"),
        (r"\SIrange{1}{5}{\celsius}", "1–5 °C"),
        (r"\num{1234}+\num{12345.67891}", "1234 + 12 345.678 91"),
        (r"\num{-1,5e-3}", "−1,5 × 10^(−3)"),
        (r"\ang{30;15;}", "30°15′"),
        (r"\begin{eqnarray*}x+1&=&3\\x&=&2\nonumber\end{eqnarray*}", "x + 1 = 3; x = 2"),
        ("3+4=___", "3 + 4 = ___"),
        (r"\frac{___}{4}", "◻/4"),
        (r"x=\underline{\hspace{1cm}}", "x = ____"),
        (r"x\in\R\rarr\abs{x}", "x ∈ ℝ → |x|"),
        (r"\nicefrac12+\lcm(a,b)", "1/2 + lcm(a, b)"),
        (r"\text{20\,\textdegree C}", "20 °C"),
    ],
)
def test_packages_and_shorthands_read_as_they_are_printed(latex, reading):
    assert line_text(formula_spans(latex)) == reading
    assert text_faults(f"Fill in: ${latex}$") == []
    html = to_html(f"${latex}$", str)
    assert ("<math" in html, "\\" in html) == (True, False)


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\SI{3}", r"\\SI lacks a part"),
        (r"\si{\furlong}", r"unit \\furlong is unknown"),
        (r"\si{\metre\per}", "a unit must follow"),
        (r"\ce{A ->[heat B}", "] is missing"),
        (r"\ce{\def\a{b}}", r"\\def is not supported"),
        (r"\ce{" * 9 + "H" + "}" * 9, "nested more than"),
    ],
)
def test_a_mistake_in_one_is_named(latex, cause):
    with pytest.raises(FormulaError, match=cause):
        formula_spans(latex)


PIECES = [*"H2+-^_{}[]()$.,;*/ e\\", "->", "<=>", r"\ce", r"\SI", r"\per", r"\text", r"\abs", r"\kilo", "___"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["ce", "pu", "si", "num", "ang", "text"]), st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_jumble_is_drawn_or_refused(command, pieces):
    with suppress(FormulaError):
        formula_spans(f"\\{command}{{{''.join(pieces)}}}")
