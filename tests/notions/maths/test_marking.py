"""Each row is a key, what was typed, and the mark that a teacher would give."""

import pytest

from notions.course.grading import check_readable
from notions.course.marking import Marking
from notions.course.question import Choice, Question
from notions.course.typed.expressions import is_algebraic
from notions.course.typed.keys import written_key
from notions.course.typed.readings import preview
from notions.errors import Refused
from notions.formats.question_rules import faults_of
from notions.formats.tables.marking_cases import marked_case
from notions.language import speaking


def rows(kind, table, **case):
    """A row is `key ¦ right answers ¦ those asked for again ¦ wrong ones`, each list split by two spaces."""
    for line in table.strip().splitlines():
        key, *lists = (cell.strip() for cell in line.split("¦"))
        for verdict, listed in zip(("right", "again", "wrong"), lists, strict=True):
            for typed in filter(None, map(str.strip, listed.split("  "))):
                yield {"kind": kind, "key": key, "typed": typed} | case, verdict


def misses(cases):
    return [(case, got, wanted) for case, wanted in cases if (got := marked_case(case).verdict) != wanted]


def test_words_are_marked_without_what_a_teacher_overlooks():
    table = """
        2³ ¦ 2^3 ¦ ¦ 23  8
        1½ ¦ 1 1/2 ¦ ¦ 11/2
        H₂O ¦ H2O  h2o ¦ ¦ H20
        Co ¦ Co. ¦ ¦ CO  co
        CO ¦ co ¦ ¦ Co
        NaCl ¦ NaCl ¦ ¦ nacl
        Tt ¦ Tt ¦ ¦ tt  TT
        tt ¦ tt ¦ ¦ Tt
        pH ¦ pH ¦ PH ¦ ph
        He ¦ He. ¦ he  HE ¦ H
        mW ¦ mW ¦ MW ¦ mw
        5 MW ¦ 5MW  5 mw ¦ ¦ 5 mW
        MPa ¦ mpa ¦ ¦ mPa
        mm ¦ mm ¦ Mm ¦
        kg ¦ Kg  KG ¦ ¦
        noun ¦ Noun ¦ ¦
        No ¦ no  NO ¦ ¦
        DNA ¦ dna ¦ ¦
        UK ¦ uk  Uk ¦ ¦
        McDonald ¦ mcdonald ¦ ¦
        Paris ¦ paris  PARIS. ¦ ¦ Pari
        .py ¦ .PY ¦ ¦ py
        ¿Cómo estás? ¦ Cómo estás  cómo estás? ¦ como estas ¦ Cómo estás.
        right-angled ¦ right angled ¦ ¦
        apart ¦ ¦ ¦ a part
        it's ¦ it´s  it`s ¦ ¦ its
        "Hallo" ¦ „Hallo“  « Hallo » ¦ ¦ Hallo
        photo\u00adsynthesis ¦ photosynthesis ¦ photosynthisis  photosynthsis  photosyntehsis ¦ photography
        mitosis ¦ ¦ ¦ meiosis
        İzmir ¦ izmir ¦ ¦
        100°C ¦ 100 ºC ¦ ¦ 100°F
        5! ¦ ¦ ¦ 5
        (3, 4) ¦ (3,4) ¦ ¦ (4, 3)
        (x+16)(x+3) ¦ (x + 16)(x + 3)  (x+3)(x+16) ¦ ¦ x^2+19x+48  (x+16)(x-3)
    """
    french = "cœur ¦ coeur ¦ ¦\n aimé ¦ ¦ ¦ aime\n élève ¦ ¦ eleve  élêve ¦\n où ¦ ¦ ¦ ou"
    assert not misses([*rows("short", table), *rows("short", french, language="fr")])


def test_capitals_count_where_the_question_asks_for_a_symbol():
    table = "No ¦ No ¦ no  NO ¦\n CO ¦ CO ¦ co ¦ Co\n Hz ¦ Hz ¦ hz ¦\n sodium ¦ Sodium ¦ ¦\n metre ¦ METRE ¦ ¦"
    for text in "Give its symbol.", "Écris sa formule.":
        assert not misses(rows("short", table, question=text))


def test_an_author_can_say_whether_case_counts():
    strict, lenient = rows("short", "Paris ¦ Paris ¦ ¦ paris", case="yes"), rows("short", "Co ¦ CO ¦ ¦", case="no")
    assert not misses([*strict, *lenient, *rows("expression", "2x ¦ ¦ ¦ 2X", case="yes")])


def test_equivalent_maths_is_right():
    table = r"""
        (x+16)(x+3) ¦ (x + 3)(x + 16)  x²+19x+48  (X+3)×(X+16) ¦ (x+3  x+ ¦ x²+19x+47  9^9^9^9
        $$\frac{\sqrt{6}}{2}$$ ¦ √6/2  sqrt(3/2)  3/√6 ¦ ¦ 1.2247448713915890491  √3
        |x| ¦ abs(-x)  √(x²) ¦ ¦ x  -x
        |x-20| ¦ |20-x| ¦ ¦ 20-x
        |x-9000| ¦ |9000-x|  √((x-9000)²) ¦ ¦ 9000-x
        |x/1000+70|+y ¦ y+|x+70000|/1000 ¦ ¦ x/1000+70+y
        |x-20|e^x ¦ e^x|20-x| ¦ ¦ (20-x)e^x
        |2x-41| ¦ 2|x-20.5| ¦ ¦ |x-20|+|x-21|
        x+1 ¦ (2x+2)/2 ¦ (x²-1)/(x-1)  (x+1)(x-1)/(x-1)  x+x/x ¦
        (x^2-1)/(x-1) ¦ x+1  (x+1)(x-1)/(x-1) ¦ ¦
        (2/(x^2-1))/(3/(x+1)) ¦ 2(x+1)/(3(x²-1))  2/(3x-3) ¦ ¦
        (x+1)/x ¦ 1+1/x ¦ (x²+x)/x² ¦
        \sqrt{x-50} ¦ (x-50)^0.5 ¦ ¦ √(50-x)  √(x-51)
        x\sqrt[3]{x} ¦ x^(4/3) ¦ ¦ x^(3/4)
        \ln|x|+C ¦ C+ln(abs(x)) ¦ ¦ ln(x)+C  ln|x|
        2\ln x ¦ ln(x^2) ¦ ¦ 2log x
        \frac{1}{1+e^{-x}} ¦ 1-1/(1+exp(x)) ¦ ¦ 1/(1+e^x)
        \sin 2\theta ¦ 2 sin θ cos θ  2sin(theta)cos(theta) ¦ ¦ 2 sin θ
        1 ¦ sin²x+cos²x ¦ ¦ x
        0 ¦ sin(pi)  √2√2-2 ¦ ¦ 1e-60
        (-1)^n n! ¦ n(n-1)!(-1)^n ¦ ¦ n!
        x_1+2x_{2} ¦ 2x₂+x₁ ¦ ¦ 2x_1+x_2
        2e-2 ¦ 2(e-1) ¦ ¦
        r+R ¦ R+r ¦ ¦ 2r
        30° ¦ 30  pi/6 ¦ ¦ 60°
        x=14 ¦ 14  14=x  x=28/2 ¦ 2x=28 ¦ y=14  x=-14  x^2=196  x>14
        y=2x+3 ¦ 2x+3  2x-y+3=0  2y=4x+6 ¦ ¦ y=2x-3  x=x  x=2y+3  y^2=(2x+3)^2
        y=3/x ¦ xy=3 ¦ ¦ xy=-3
        f(x)=2x ¦ 2x  f(x)=x+x ¦ ¦ g(x)=2x
        x^2+y^2=25 ¦ 25-x²=y² ¦ ¦ x²+y²=5
        x<3 ¦ 3>x  (-inf,3)  ]-∞;3[ ¦ 2x<6  -x>-3 ¦ x<=3  x>3  y<3  3  [-∞,3)
        y\geq 2x ¦ 2x-y<=0 ¦ ¦ 2x-y>=0  y>2x
        -1<x\le 3 ¦ 3≥x>-1  x>-1 and x<=3  (-1,3] ¦ ¦ -1<x<3  x>-1 or x<=3
        (-\infty,1)\cup[2,\infty) ¦ [2,∞) U (-∞,1)  x<1 or x>=2 ¦ ¦ (-∞,1)∪(2,∞)
        a=5, a=-3 ¦ -3, 5  a=-3 or a=5  {5;-3} ¦ ¦ 5  5, 3  5, -3, 0  (5,-3)
        x=3, y=4 ¦ y=4, x=3  (3,4)  3, 4 ¦ ¦ 4, 3  x=4, y=3
        (3,4) ¦ (3; 8/2)  x=3, y=4 ¦ ¦ (4,3)  [3,4]
        (0,6), (-6,0) ¦ (-6,0),(0,6) ¦ ¦ (6,0),(0,-6)
        \frac{-1}{3}\pm\frac{\sqrt{13}}{3} ¦ (-1±√13)/3  (-1-√13)/3, (-1+√13)/3 ¦ ¦ (-1+√13)/3
        1500x ¦ 1,500x  1 500x ¦ ¦ 1.5x
        1.5x ¦ 1,5x ¦ ¦ 15x
        \begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix} ¦ [[1,2],[3,4]] ¦ ¦ [[3,4],[1,2]]
    """
    french = "1,5 ¦ 3/2  1.5 ¦ ¦ 5,1\n (3,4) ¦ (3 ; 4) ¦ ¦ 3,5\n [0;1,5[ ¦ 0≤x<1,5 ¦ ¦ [0;1,5]"
    assert not misses([*rows("expression", table), *rows("expression", french, language="fr")])


@pytest.mark.parametrize(
    ("kind", "form", "table"),
    [
        ("expression", "factorized", "2(x+2)(x-2) ¦ (x-2)(2+x)*2  -2(2-x)(x+2) ¦ 2x²-8  2(x²-4)  (2x+4)(x-2) ¦ x+2"),
        ("expression", "factorised", "x^2+5x+6 ¦ (x+2)(x+3) ¦ x(x+5)+6  1(x²+5x+6)  (x+1+1)(x+3) ¦"),
        ("expression", "factorised", "(a+b)(x+y) ¦ (y+x)(b+a) ¦ a(x+y)+b(x+y)  ax+ay+bx+by ¦"),
        ("expression", "factorised", "16(x-1)(x-1) ¦ 16(x-1)² ¦ (4x-4)² ¦\n 2^2*3 ¦ 2x2x3 ¦ 12  4×3 ¦"),
        ("expression", "expanded", "x^2+5x+6 ¦ 6+5x+x² ¦ (x+2)(x+3)  x²+2x+3x+6  x*x+5x+6  x²+5x+2*3 ¦ x²+6"),
        ("expression", "lowest_terms", "(x+1)/2 ¦ (1+x)/2 ¦ (2x+2)/4  (x²-1)/(2x-2) ¦\n 2√3 ¦ 2sqrt(3) ¦ √12 ¦"),
        ("numeric", "lowest terms", "3/2 ¦ 3/2  1 1/2 ¦ 6/4  1.5  1 2/4 ¦ 2/3\n -2 ¦ -2 ¦ -2/1  -4/2 ¦"),
        ("numeric", "standard form", "45000 ¦ 4.5x10^4  4.5 × 10⁴  4.5e4 ¦ 45000  45×10^3 ¦ 4.5×10^3"),
        ("numeric", "3 s.f.", "3.14159 ¦ 3.14 ¦ 3.142  3.1  3.14159 ¦ 3.15  4\n 1999.7 ¦ 2000  2.00e3 ¦ 2.0e3 ¦ 1990"),
        ("expression", "3sf", "√2/2 ¦ 0.707 ¦ 0.71  0.7071 ¦ 0.708\n 1/2 ¦ 0.500 ¦ 0.5  1/2 ¦"),
        ("expression", "solved", "y=3/x ¦ 3/x=y ¦ xy=3  x=3/y ¦"),
    ],
)
def test_an_equal_answer_in_another_form_is_asked_for_again(kind, form, table):
    assert not misses(rows(kind, table, form=form))


@pytest.mark.parametrize(
    ("kind", "text", "table"),
    [
        ("expression", "Factorise $x^2+5x+6$.", "(x+2)(x+3) ¦ (x+3)(x+2) ¦ x²+5x+6  6+5x+x^2  (x^2+5*x+6) ¦"),
        ("expression", "Simplify (x²-1)/(x-1).", "x+1 ¦ x+1 ¦ (x²-1)/(x-1)  (x-1)(x+1)/(x-1) ¦"),
        ("expression", "Factorise x² - 9.", "(x+3)(x-3) ¦ (x-3)(x+3) ¦ x²-9  x^2-9 ¦"),
        ("expression", "Simplify 2x + 3x.", "5x ¦ 5x ¦ 2x+3x  3x+2x ¦"),
        ("expression", r"$\frac{x^6}{x^2} = ?$", "x^4 ¦ x⁴ ¦ x^6/x^2 ¦"),
        ("expression", "Simplify $x+1$ if you can.", "x+1 ¦ x+1  1+x ¦ ¦"),
        ("expression", "The difference of $4x$ and $3x$ is $14$.", "x=14 ¦ 14  x=14 ¦ ¦"),
        ("expression", "Write $x<3$ as an interval.", "(-∞,3) ¦ (-inf,3) ¦ x<3 ¦"),
        ("numeric", "Simplify 6/8.", "3/4 ¦ 3/4 ¦ 6/8 ¦"),
        ("numeric", "Write 0.2 as a fraction.", "1/5 ¦ 1/5  2/10 ¦ 0.2 ¦"),
        ("numeric", "Write 45% as a decimal.", "0.45 ¦ 0.45 ¦ 45% ¦"),
        ("numeric", "Work out $10^3$.", "1000 ¦ 1000 ¦ 10^3 ¦"),
        ("numeric", "Which is larger, 0.5 or 1/3?", "1/2 ¦ 0.5 ¦ ¦"),
        ("numeric", "What is the size of −7, or of 7?", "7 ¦ 7 ¦ ¦"),
        ("short", "Correct this: i live in paris", "I live in Paris. ¦ I live in Paris ¦ i live in paris ¦"),
    ],
)
def test_copying_the_question_back_is_never_right(kind, text, table):
    assert not misses(rows(kind, table, question=text))


@pytest.mark.parametrize(
    ("case", "table"),
    [
        ({}, "3e8 ¦ 3x10^8  3 × 10⁸  3*10**8 ¦ 3 m ¦ 3x10^7\n 50 ¦ 50% ¦ ¦ 5%\n 0.5 ¦ 50 % ¦ ¦ 50"),
        (
            {"unit": "m"},
            "1.5 ¦ 1.5  1.5m  150 cm  1500 millimetres  0.0015 km  1½ m ¦ 1.5 mtr ¦ 1.5 cm  1.5 kg",
        ),
        ({"unit": "m", "unit_required": "yes"}, "1.5 ¦ 150cm ¦ 1.5 ¦ 2 m"),
        ({"unit": "m/s", "tolerance": "0.1"}, "10 ¦ 36 km/h  36.36 kph  10 m s^-1  10 metres per second ¦ ¦ 37 km/h"),
        ({"unit": "cm³"}, "2000 ¦ 2 L  2000 ml  2000 cm3  2e-3 m^3  2 cubic decimetres ¦ ¦ 2000 cm²"),
        ({"unit": "°C"}, "100 ¦ 100ºC  212 °F  373.15 K  100 degrees Celsius ¦ ¦ 100 K"),
        ({"unit": "kJ"}, "3600 ¦ 1 kWh  3.6 MJ ¦ ¦ 3.6 mJ  3600 N"),
        ({"unit": "$"}, "5.5 ¦ $5.50  5.5 $ ¦ ¦"),
        ({"unit": "apples"}, "1 ¦ 1 apple ¦ 1 pear ¦"),
        ({"unit": "m", "question": "Convert 1.5 km to metres."}, "1500 ¦ 1500 m ¦ 1.5 km ¦"),
    ],
)
def test_a_number_takes_a_unit(case, table):
    assert not misses(rows("numeric", table, **case))


def test_a_comma_that_the_screens_and_the_course_read_differently_is_asked_about():
    asked = Question("q", "c", "numeric", "?", (Choice("-1.125", True),))
    with speaking("fr"):
        check_readable(asked, ("1,5",), "en")
        for typed, language, hint in ("-1,125", "en", "-1125 ou -1.125"), ("-1.125", "fr", "-1125 ou -1,125"):
            with pytest.raises(Refused, match=hint):
                check_readable(asked, (typed,), language)


@pytest.mark.parametrize(
    ("kind", "key", "marking", "shown"),
    [
        ("numeric", "602" + "0" * 21, Marking(), "6,02 × 10²³"),
        ("numeric", "-0.25", Marking(unit="kg"), "−0,25 kg"),
        ("numeric", "0.00045", Marking("standard form"), "4,5 × 10⁻⁴"),
        ("numeric", "2.5", Marking("3 significant figures"), "2,50"),
        ("numeric", "0.75", Marking("lowest terms"), "3/4"),
        ("expression", r"$\frac{x^2}{2y}$", Marking(), "x²/(2y)"),
        ("expression", "no solution", Marking(), "no solution"),
    ],
)
def test_a_key_is_shown_as_it_may_be_typed(kind, key, marking, shown):
    assert written_key(Question("q", "c", kind, "?", (), marking=marking), key, "fr") == shown
    case = {"kind": kind, "key": key.replace(".", ","), "typed": shown, "form": marking.form, "unit": marking.unit}
    assert marked_case(case | {"language": "fr"}).verdict == "right"


def test_the_preview_shows_how_an_answer_was_read():
    shown = [preview(typed, "en") for typed in ("1/2x", "sqrt 2x", "x2", "(x", "")]
    assert shown == ["Read as: (1/2)x", "Read as: √2 x", "Read as: x × 2", "A bracket is not closed.", ""]


def test_only_algebra_is_taken_for_algebra():
    algebra = "(x+16)(x+3)  2x+1  x²  -5a  8x  a-b  x=3  $$4\\sqrt{3}$$  |x|  sin(x)  xy/2  A=3.14r^2"
    others = "Paris  x-ray  km/h  5 cm  m/s^2  H2O  1914-1918  10^3  3D  1990s  I/O  and/or  Ca(OH)2  e-mail  cm²  5m"
    assert not [key for key in algebra.split("  ") if not is_algebraic(key)]
    assert not [key for key in others.split("  ") if is_algebraic(key)]


@pytest.mark.parametrize(
    ("kind", "key", "marking", "fault"),
    [
        ("expression", "(x+1", Marking(), "bracket is not closed"),
        ("expression", "x^2-1", Marking("factorised"), "not itself in the form"),
        ("numeric", "1", Marking("expanded"), "cannot require"),
        ("numeric", "1", Marking(unit_required=True), "names none"),
        ("short", "a", Marking(unit="m"), "only a numeric"),
    ],
)
def test_a_key_or_a_rule_that_cannot_be_used_is_a_fault(kind, key, marking, fault):
    assert fault in " ".join(faults_of(Question("q", "c", kind, "?", (Choice(key, True),), marking=marking)))
