"""sympy's view of a key: other ways to type it, and near ones that differ. It shares no code with Cinq's marker."""

import re
from tokenize import TokenError

import sympy
from sympy.parsing.sympy_parser import auto_number, convert_xor, implicit_multiplication, parse_expr, rationalize

_LETTERS = {letter: sympy.Symbol(letter, real=True) for letter in "abcdfghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"}
_READING = auto_number, convert_xor, implicit_multiplication, rationalize
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_GROUP = r"\{([^{}]*)\}"
_LATEX = {
    r"\$|\\left|\\right": "",
    rf"\\frac{_GROUP}{_GROUP}": r"((\1)/(\2))",
    rf"\\sqrt\[(\d)\]{_GROUP}": r"((\2)^(1/\1))",
    rf"\\sqrt{_GROUP}": r"((\1)^(1/2))",
    rf"\^{_GROUP}": r"^(\1)",
}


def sides_of(latex):
    """One expression, or the two sides of an equation. None for a key that this simple reader does not know."""
    text, before = latex, None
    if re.search(r"\d\\frac\{\d|[a-zA-Z]{3}|\bor\b", re.sub(r"\\(?!frac\{\d)[a-z]+|(?<!\d)\\frac", "", latex)):
        return None  # a mixed number, or words
    while text != before:
        before = text
        for pattern, plain in _LATEX.items():
            text = re.sub(pattern, plain, text)
    if not re.fullmatch(r"[a-df-zA-Z\d .+\-*/^()|]+(=[a-df-zA-Z\d .+\-*/^()|]+)?", text):
        return None
    text = re.sub(r"\|([^|]+)\|", r" Abs(\1)", re.sub("([a-zA-Z])", r" \1 ", text))
    try:
        return [parse_expr(side, dict(_LETTERS), _READING) for side in text.split("=")]
    except (SyntaxError, TypeError, sympy.SympifyError, TokenError):
        return None


def equivalents(sides):
    if len(sides) == 2:
        left, right = sides
        forms = [(left, right), (right, left), (sympy.expand(left), sympy.together(right))]
        if not (left.is_Symbol and right.is_number):  # a solution has to stay solved
            forms += [(sympy.expand(left - right), sympy.S(0)), (sympy.expand(-2 * left), sympy.expand(-2 * right))]
    else:
        rewritings = sympy.S, sympy.expand, sympy.factor, sympy.together, sympy.factor_terms, sympy.cancel
        forms = [(rewritten(sides[0]),) for rewritten in rewritings]
    return _typed(forms)


def altered(sides):
    """Slips of a sign, a number or a power, each of which sympy finds to differ."""
    *left, right = sides
    slips = [right + 1, -right, 2 * right, right * sympy.Rational(1_000_001, 1_000_000)]
    slips += [right.xreplace({number: number + 1}) for number in sorted(right.atoms(sympy.Rational))]
    slips += [right.xreplace({letter: -letter}) for letter in sorted(right.free_symbols, key=str)]
    return _typed([(*left, slip) for slip in slips if not slip.has(sympy.zoo, sympy.nan) and _differ(sides, slip)])


def _differ(sides, slip):
    *left, right = sides
    if left:
        return sympy.simplify((left[0] - right) / (left[0] - slip)).free_symbols
    letters = sorted(right.free_symbols, key=str)
    for signs in range(2 ** len(letters)):
        at = {name: sympy.Rational(137 + 61 * n, 100) * (-1) ** (signs >> n & 1) for n, name in enumerate(letters)}
        one, other = (each.subs(at).evalf(40) for each in (right, slip))
        if one.is_real and other.is_real and abs(one - other) > 1e-20 * abs(one):
            return True
    return False


def _typed(forms):
    """As at a computer's keyboard, and as on a phone's."""
    spellings = set()
    for form in forms:
        for order in ("lex", "rev-lex"):
            text = " = ".join(sympy.sstr(side, order=order) for side in form).replace("**", "^").replace("Abs", "abs")
            raised = re.sub(r"\^(\d+)", lambda power: power[1].translate(_RAISED), text)
            spellings |= {text, raised.replace("sqrt", "√").replace("*", "×"), re.sub(r" |\*(?!\d)", "", text)}
    return sorted(each for each in spellings if "I" not in each)
