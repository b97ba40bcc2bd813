"""What teachers write with LaTeX's packages and with KaTeX's shorthands, in the LaTeX that the converter knows."""

import re
from collections.abc import Callable, Iterator

from notions.formats.text.chemistry import chemistry_latex
from notions.formats.text.latex_source import Source
from notions.formats.text.quantities import (
    angle_latex,
    number_latex,
    physical_unit_latex,
    quantity_latex,
    unit_latex,
)

_SIGNS = {  # which may also stand inside \text
    f"\\{name}": sign
    for names, sign in {
        "textdegree degree": "°",
        "celsius degreeCelsius textcelsius": "°C",
        "ohm textohm": "Ω",
        "micro textmu": "µ",
        "AA angstrom": "Å",
        "permil perthousand textperthousand": "‰",
        "euro texteuro": "€",
        "pounds textsterling": "£",
        "textcent": "¢",
    }.items()
    for name in names.split()
}
_RENAMED = {
    f"\\{name}": latex
    for names, latex in {
        "R Reals reals": r"\mathbb{R}",
        "N natnums": r"\mathbb{N}",
        "Z": r"\mathbb{Z}",
        "Q": r"\mathbb{Q}",
        "C Complex cnums": r"\mathbb{C}",
        "Bbb": r"\mathbb",
        "rarr": r"\rightarrow ",
        "larr": r"\leftarrow ",
        "harr lrarr": r"\leftrightarrow ",
        "Rarr rArr": r"\Rightarrow ",
        "Larr lArr": r"\Leftarrow ",
        "Harr hArr Lrarr lrArr": r"\Leftrightarrow ",
        "infin": r"\infty ",
        "plusmn": r"\pm ",
        "sdot": r"\cdot ",
        "empty": r"\emptyset ",
        "isin": r"\in ",
        "textless": "<",
        "textgreater": ">",
        "vv": r"\overrightarrow",
        "newline": r"\\",
        "hfill": r"\quad ",
        "nonumber notag mathstrut ensuremath": " ",
    }.items()
    for name in names.split()
} | {
    f"\\{name}": rf"\operatorname{{{name}}}"
    for name in ("lcm", "hcf", "sgn", "arccot", "arcsec", "arccsc", "sech", "csch", "pgcd", "ppcm")
}
_WITH_ARGUMENTS = {
    f"\\{name}": template
    for names, template in {
        "abs": r"\left|#\right|",
        "norm": r"\left\|#\right\|",
        "floor": r"\left\lfloor #\right\rfloor ",
        "ceil": r"\left\lceil #\right\rceil ",
        "nicefrac sfrac": r"\frac{#}{#}",
        "dv": r"\frac{\mathrm{d}#}{\mathrm{d}#}",
        "pdv": r"\frac{\partial #}{\partial #}",
        "overarc overparen wideparen": r"\overset{\frown}{#}",
        "textsuperscript": r"{}^{\text{#}}",
        "textsubscript": r"{}_{\text{#}}",
    }.items()
    for name in names.split()
}
_PACKAGES: dict[str, tuple[int, Callable[..., str]]] = {
    r"\ce": (1, chemistry_latex),
    r"\pu": (1, physical_unit_latex),
    r"\num": (1, number_latex),
    r"\ang": (1, angle_latex),
    **dict.fromkeys((r"\si", r"\unit"), (1, unit_latex)),
    **dict.fromkeys((r"\SI", r"\qty"), (2, quantity_latex)),
    r"\numrange": (2, lambda low, high: rf"{number_latex(low)}\text{{–}}{number_latex(high)}"),
    **dict.fromkeys(
        (r"\SIrange", r"\qtyrange"),
        (3, lambda low, high, unit: rf"{number_latex(low)}\text{{–}}{quantity_latex(high, unit)}"),
    ),
}
_TEXTS = {r"\text", r"\textrm", r"\textnormal", r"\textbf", r"\textit", r"\mbox"}
_BLANK = r"_{3,}|__(?![\w{\\])"
_REWRITES = [
    (r"\\begin\s*\{eqnarray\*?\}", r"\\begin{array}{rcl}"),
    (r"\\begin\s*\{alignat\*?\}\{\d\}|\\begin\s*\{alignedat\}\{\d\}", r"\\begin{align*}"),
    (r"\\end\s*\{eqnarray\*?\}", r"\\end{array}"),
    (r"\\(begin|end)\s*\{(?:aligned|align|alignat\*?|alignedat|flalign\*?)\}", r"\\\1{align*}"),
    (r"\\(begin|end)\s*\{(?:gathered|gather\*?|multline\*?)\}", r"\\\1{matrix}"),
    (r"\\(begin|end)\s*\{dcases\}", r"\\\1{cases}"),
    (r"\\(?:begin|end)\s*\{(?:equation\*?|displaymath|math)\}|\\(?:label|vspace\*?)\{[^{}]*\}", ""),
    (r"\\hspace\*", r"\\hspace"),
    (r"(frac|[}^])\{_{2,}\}", r"\1{\\square}"),  # a line would pass for a fraction's bar, or for a minus
    # Each of these is a line to write on.
    (r"\\underline\{(?:\\hspace\{[^{}]*\}|\\q?quad|\\[ ,;]|[ ~])+\}|\\rule\{[^{}]*\}\{0?\.\d+(?:pt|mm)\}", " ____ "),
    (r"\\(?:qty|quantity)(?=\(|\[[^=\]]*\](?!\{))", ""),  # the physics package's brackets
]


def plain_latex(latex: str) -> str:
    for pattern, replacement in _REWRITES:
        latex = re.sub(pattern, replacement, latex)
    return _expanded(latex)


def _expanded(latex: str) -> str:
    return "".join(_pieces(Source(latex)))


def _pieces(source: Source) -> Iterator[str]:
    while source:
        if blank := source.take(_BLANK):
            yield rf"\text{{{blank}}}"
        elif (token := source.token()) in _PACKAGES:
            count, written = _PACKAGES[token]
            source.option()
            yield f"{{{_expanded(written(*(source.argument(token) for _ in range(count))))}}}"
        elif token in _WITH_ARGUMENTS:
            first, *others = _WITH_ARGUMENTS[token].split("#")
            yield _expanded(f"{{{first}{''.join(source.argument(token) + after for after in others)}}}")
        elif token in _TEXTS and source.is_at(r"\s*\{"):
            yield _text(token, source.argument(token))
        elif token in _SIGNS:
            yield rf"\text{{{_SIGNS[token]}}}"
        else:
            yield _RENAMED.get(token, token)


def _text(command: str, words: str) -> str:
    """The converter reads no command inside text, so the text is cut around a quantity or a chemical formula."""
    source, pieces = Source(words), [""]
    while token := source.token():
        if token in _PACKAGES or token in (r"\textsuperscript", r"\textsubscript"):
            pieces += [_expanded(token + source.take(r"(?:\[[^]]*\])?") + source.groups()), ""]
        elif token in _SIGNS:
            source.take(r"\{\}| ")
            pieces[-1] += _SIGNS[token]
        else:
            pieces[-1] += " " if token in (r"\,", r"\;", r"\:") else token
    if len(pieces) == 1:
        return f"{command}{{{pieces[0]}}}"
    return "".join(piece if place % 2 else f"{command}{{{piece}}}" for place, piece in enumerate(pieces) if piece)
