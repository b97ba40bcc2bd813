"""Writes a tree out, as LaTeX or as one line of text, with the brackets that its meaning needs."""

import re

from notions.maths.characters import LOWERED, RAISED
from notions.maths.tokens import GREEK
from notions.maths.tree import Tree, negative, number

_LATEX_SIGNS = str.maketrans(
    {letter: f"\\{word} " for word, letter in GREEK.items()}
    | {"≠": r"\ne", "≤": r"\le", "≥": r"\ge", "±": r"\pm ", "∓": r"\mp ", "∞": r"\infty ", "×": r"\times", "−": "-"}
    | {"∪": r"\cup", "∅": r"\emptyset", "%": r"\%", "°": r"^{\circ}"}
)
_LATEX_FUNCTIONS = "sin cos tan sec csc cot arcsin arccos arctan sinh cosh tanh exp ln log min max gcd"
_AFTER = {"factorial": "!", "percent": "%", "degrees": "°"}
_SIGNED = ("negative", "plusminus")
_LOOSE = ("sum", "relation", "and", "or", "list", *_SIGNED)


def latex(tree: Tree, decimal_mark: str = ".") -> str:
    """Without dollar signs."""
    return " ".join(_Latex(decimal_mark).write(tree).translate(_LATEX_SIGNS).split())


def line(tree: Tree, decimal_mark: str = ".") -> str:
    """For where nothing is typeset. It reads back with the same meaning."""
    return _Line(decimal_mark).write(tree)


class _Line:
    def __init__(self, decimal_mark: str) -> None:
        self._mark = decimal_mark
        self._comma = "; " if decimal_mark == "," else ", "

    def write(self, tree: Tree) -> str:
        kind, parts, text = tree
        match kind:
            case "number" if "e" in text:
                return self.write(_in_standard_form(text))
            case "number":
                return self._number(text)
            case "name":
                return self._name(text)
            case "mixed":
                return " ".join(map(self.write, parts))
            case "negative" | "plusminus":
                return (text or "−") + self._enclosed(parts[0], parts[0].kind in _LOOSE)
            case "sum":
                return self._sum(parts)
            case "product":
                return self._product(parts)
            case "quotient":
                return self._quotient(*parts)
            case "power":
                return self._enclosed(parts[0], not _is_atom(parts[0])) + self._exponent(parts[1])
            case "call" if text in _AFTER:
                return self._enclosed(parts[0], not _is_atom(parts[0])) + _AFTER[text]
            case "call":
                return self._call(text, parts)
            case "relation":
                return f" {text} ".join(map(self.write, parts))
            case "and" if _is_chain(parts):
                return self.write(parts[0]) + "".join(f" {p.text} {self.write(p.parts[1])}" for p in parts[1:])
            case "or" if all(part.kind == "brackets" for part in parts):
                return " ∪ ".join(map(self.write, parts))
            case "and" | "or":
                return self._word(kind).join(self._enclosed(part, part.kind in ("or", "list")) for part in parts)
            case "brackets":
                return self._between(self._listed(parts), text)
        return self._listed(parts) or "∅"

    def _listed(self, parts: tuple[Tree, ...]) -> str:
        return self._comma.join(map(self.write, parts))

    def _enclosed(self, tree: Tree, is_needed: bool) -> str:
        return self._between(self.write(tree), "()") if is_needed else self.write(tree)

    def _sum(self, terms: tuple[Tree, ...]) -> str:
        first, *rest = (self._enclosed(term, term.kind in _LOOSE and term.kind not in _SIGNED) for term in terms)
        return first + "".join(f" {term[0]} {term[1:]}" if term[0] in "−±∓" else f" + {term}" for term in rest)

    def _product(self, factors: tuple[Tree, ...]) -> str:
        written = ""
        for factor in factors:
            text = self._enclosed(factor, self._is_loose_factor(factor))
            needs_sign = re.match(r"[\d.,|]|\\frac", text) and not (text[0] == "|" and "|" not in written)
            written += (" × " if needs_sign else self._gap(written, text)) + text if written else text
        return written

    def _is_loose_factor(self, factor: Tree) -> bool:
        return factor.kind in (*_LOOSE, "quotient", "mixed")

    def _gap(self, before: str, after: str) -> str:
        """A space where two factors would otherwise run together, as a root and a letter or p and i would."""
        runs_on = re.search(r"[√∛^_][\w.,]+$|\de$", before) or (before[-1].isalpha() and re.match("[a-z]{2}", after))
        return " " if runs_on or re.search("(pi|ln|oo)$", before[-1] + after[0], re.IGNORECASE) else ""

    def _number(self, text: str) -> str:
        return text.replace(".", self._mark)

    def _name(self, text: str) -> str:
        return re.sub(r"_(\d+)(?!\w)", lambda index: index[1].translate(str.maketrans("0123456789", LOWERED)), text)

    def _word(self, word: str) -> str:
        return f" {word} "

    def _between(self, text: str, ends: str) -> str:
        return ends[0] + text + ends[1]

    def _quotient(self, top: Tree, bottom: Tree) -> str:
        over = self._enclosed(top, top.kind in (*_LOOSE, "quotient", "mixed"))
        return f"{over}/{self._enclosed(bottom, not _is_atom(bottom) and bottom.kind not in ('power', 'call'))}"

    def _exponent(self, tree: Tree) -> str:
        if re.fullmatch("−?[0-9]+", text := self.write(tree)):
            return text.translate(str.maketrans("0123456789+−n", RAISED))
        return "^" + self._enclosed(tree, not _is_atom(tree))

    def _call(self, name: str, arguments: tuple[Tree, ...]) -> str:
        if name == "abs":
            return self._between(self.write(arguments[0]), "||")
        if name == "root" and (sign := {number("2"): "√", number("3"): "∛"}.get(arguments[1])):
            return sign + self._enclosed(arguments[0], not _is_atom(arguments[0]))
        if name == "log" and len(arguments) == 2 and _is_atom(arguments[1]):
            name, arguments = self._name(f"log_{self.write(arguments[1])}"), arguments[:1]
        return f"{name}({self._listed(arguments)})"


class _Latex(_Line):
    def _is_loose_factor(self, factor: Tree) -> bool:
        return factor.kind in (*_LOOSE, "mixed")

    def _gap(self, before: str, after: str) -> str:
        return " " if before[-1].isalpha() else ""

    def _number(self, text: str) -> str:
        return text.replace(".", "{,}") if self._mark == "," else text

    def _name(self, text: str) -> str:
        return re.sub(r"_(\w+)", r"_{\1}", text)

    def _word(self, word: str) -> str:
        return rf" \text{{ {word} }} "

    def _between(self, text: str, ends: str) -> str:
        return rf"\left{ends[0]}{text}\right{ends[1]}" if "\\" in text or "|" in ends else ends[0] + text + ends[1]

    def _quotient(self, top: Tree, bottom: Tree) -> str:
        return rf"\frac{{{self.write(top)}}}{{{self.write(bottom)}}}"

    def _exponent(self, tree: Tree) -> str:
        return f"^{{{self.write(tree)}}}"

    def _call(self, name: str, arguments: tuple[Tree, ...]) -> str:
        first, last = self.write(arguments[0]), self.write(arguments[-1])
        match name:
            case "abs":
                return self._between(first, "||")
            case "root":
                return rf"\sqrt{{{first}}}" if last == "2" else rf"\sqrt[{last}]{{{first}}}"
            case "binom":
                return rf"\binom{{{first}}}{{{last}}}"
            case "log" if len(arguments) == 2:
                return rf"\log_{{{last}}}" + self._between(first, "()")
        command = f"\\{name}" if name in _LATEX_FUNCTIONS.split() else rf"\operatorname{{{name}}}"
        return command + self._between(self._listed(arguments), "()")


def _is_atom(tree: Tree) -> bool:
    return tree.kind == "name" or (tree.kind == "number" and "e" not in tree.text)


def _is_chain(parts: tuple[Tree, ...]) -> bool:
    return all(part.kind == "relation" for part in parts) and all(
        parts[n - 1].parts[1] == parts[n].parts[0] for n in range(1, len(parts))
    )


def _in_standard_form(text: str) -> Tree:
    digits, _, exponent = text.partition("e")
    size = number(str(abs(int(exponent))))
    return Tree("product", (number(digits), Tree("power", (number("10"), negative(size) if "-" in exponent else size))))
