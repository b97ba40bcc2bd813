"""Presentation MathML as LaTeX."""

import re
from xml.etree.ElementTree import Element

from notions.errors import Refused

_SHAPES = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{{{}}}^{{{}}}",
    "msub": "{{{}}}_{{{}}}",
    "msubsup": "{{{}}}_{{{}}}^{{{}}}",
    "munderover": "{{{}}}_{{{}}}^{{{}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
}
_ROWS = ("math", "mrow", "mstyle", "mpadded", "semantics", "mtd")
_ACCENTS = {"¯": r"\overline", "‾": r"\overline", "→": r"\vec", "^": r"\hat", "~": r"\tilde", "˙": r"\dot"}


def latex_of(node: Element) -> str:
    tex = node.find("semantics/annotation")
    if tex is not None and "tex" in tex.get("encoding", "").lower():
        return tex.text or ""
    parts = [latex_of(child) for child in node if not child.tag.startswith("annotation")]
    text = _escaped(node.text or "")
    match node.tag:
        case "mi" if len(text) > 1 and text.isalpha():
            return rf"\mathrm{{{text}}}"
        case "mi" | "mn" | "mo":
            return text
        case "mtext" | "ms":
            return rf"\text{{{node.text}}}" if text else r"\;"
        case "mspace":
            return r"\;"
        case "msqrt":
            return rf"\sqrt{{{' '.join(parts)}}}"
        case "mover" if len(parts) == 2 and parts[1] in _ACCENTS:
            return f"{_ACCENTS[parts[1]]}{{{parts[0]}}}"
        case "mfenced":
            left, right = (_escaped(node.get(side, sign)) or "." for side, sign in (("open", "("), ("close", ")")))
            return rf"\left{left} {node.get('separators', ',')[:1].join(parts)} \right{right}"
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
        case "mtr":
            return " & ".join(parts)
        case tag if tag in _ROWS:
            return " ".join(parts)
        case tag if tag in _SHAPES and len(parts) == (3 if tag in ("msubsup", "munderover") else 2):
            return re.sub(r"^\{(\w)}(?=[_^])", r"\1", _SHAPES[tag].format(*parts))
    raise Refused(f"its maths uses <{node.tag}> in a way that cannot be read.")


def literal(text: str) -> str:
    """The text with LaTeX's special characters escaped."""
    return re.sub(r"[{}$%&#_]", r"\\\g<0>", text)


def _escaped(text: str) -> str:
    return literal(re.sub("[\u2061-\u2064]", "", text).strip()).replace("\\ ", r"\backslash ")
