"""Reads maths as children type it, or as LaTeX, into a tree.

A product needs no sign, and binds as one with a sign does: 1/2x is half of x. A function without brackets takes the
product after it (sin 2x), and a root takes one factor (√2x is √2 times x).
"""

from collections.abc import Callable, Collection

from notions.errors import Refused
from notions.language import _
from notions.maths.tokens import CIRCULAR, Commas, Token, tokens_of, unexpected
from notions.maths.tree import Tree, call, joined, negative, number

LONGEST = 500
DEEPEST = 40

_END = Token("sign", "")
_RELATIONS = ("=", "≠", "<", "≤", ">", "≥")
_AFTER = {"!": "factorial", "%": "percent", "°": "degrees"}
_ARGUMENTS = {"root": (2,), "mod": (2,), "binom": (2,), "log": (1, 2), "round": (1, 2)}
_ARGUMENTS |= dict.fromkeys(("min", "max", "gcd", "lcm"), tuple(range(2, 21)))


def parse(text: str, names: Collection[str] = (), commas: Commas = "list") -> Tree:
    """`names` are words to read as one name; any other run of letters is a product. Raises `Refused`."""
    if len(text) > LONGEST:
        raise _too_involved()
    tree = _Parser(tokens_of(text, names, commas)).whole()
    level = [tree]
    for _depth in range(DEEPEST):
        if not (level := [part for each in level for part in each.parts]):
            return tree
    raise _too_involved()


def _too_involved() -> Refused:
    return Refused(_("That is too long to read as maths. Write it more simply."))


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = [*tokens, _END]
        self._at = 0
        self._depth = 0
        self._in_bars = False

    def whole(self) -> Tree:
        tree = joined("list", self._items())
        if self._next != _END:
            raise self._fault()
        return tree

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    def _take(self, *signs: str) -> str:
        kind, text = self._tokens[self._at]
        if kind != "sign" or text not in signs:
            return ""
        self._at += 1
        return text

    def _close(self, *signs: str) -> str:
        if sign := self._take(*signs):
            return sign
        raise Refused(_("A bracket is not closed.")) if self._next == _END else self._fault()

    def _fault(self) -> Refused:
        return Refused(_("Something is missing at the end.")) if self._next == _END else unexpected(self._next.text)

    def _separated(self, sign: str, read: Callable[[], Tree]) -> list[Tree]:
        parts = [read()]
        while self._take(sign):
            parts.append(read())
        return parts

    def _items(self) -> list[Tree]:
        return self._separated(",", lambda: joined("or", self._separated("or", self._conditions)))

    def _conditions(self) -> Tree:
        return joined("and", self._separated("and", self._relation))

    def _relation(self) -> Tree:
        left, relations = self._sum(), []
        while sign := self._take(*_RELATIONS):
            right = self._sum()
            relations.append(Tree("relation", (left, right), sign))
            left = right
        return joined("and", relations or [left])

    def _sum(self) -> Tree:
        terms = [self._signed(self._product)]
        while self._next.kind == "sign" and self._next.text in ("+", "-", "±", "∓"):
            terms.append(self._signed(self._product))
        return joined("sum", terms)

    def _signed(self, read: Callable[[], Tree]) -> Tree:
        signs = list(iter(lambda: self._take("+", "-", "±", "∓"), ""))
        tree = read()
        for sign in reversed(signs):
            if sign != "+":
                tree = negative(tree) if sign == "-" else Tree("plusminus", (tree,), sign)
        return tree

    def _product(self) -> Tree:
        factors = [self._mixed_number() or self._power()]
        while True:
            if self._take("*"):
                factors.append(self._signed(self._power))
            elif self._take("/"):
                factors = [Tree("quotient", (joined("product", factors), self._signed(self._power)))]
            elif self._starts_factor():
                factors.append(self._power())
            else:
                return joined("product", factors)

    def _starts_factor(self) -> bool:
        kind, text = self._next
        if kind == "number":
            before = self._tokens[self._at - 2 : self._at]
            return self._tokens[self._at - 1].kind != "number" or before[:1] == [Token("sign", "^")]
        if text == "[":  # unless it ends the interval [0; 1[
            after = self._tokens[self._at + 1]
            return after != _END and after.text not in ("or", ",")
        return kind != "sign" or text in ("(", "{", "⌿") or (text == "|" and not self._in_bars)

    def _mixed_number(self) -> Tree | None:
        if self._next.kind != "number":
            return None
        for shape in ("nn/n", "n⌿{n}{n}"):
            ahead = self._tokens[self._at : self._at + len(shape)]
            if "".join("n" if token.text.isdigit() else token.text for token in ahead) == shape:
                digits = [token.text for token in ahead if token.kind == "number"]
                if len(digits) == 3 and (shape == "nn/n" or int(digits[1]) < int(digits[2])):
                    self._at += len(shape)
                    whole, top, bottom = map(number, digits)
                    return Tree("mixed", (whole, Tree("quotient", (top, bottom))))
        return None

    def _power(self) -> Tree:
        self._depth += 1
        if self._depth > DEEPEST:
            raise _too_involved()
        tree = self._atom()
        while sign := self._take(*_AFTER):
            tree = call(_AFTER[sign], tree)
        if self._take("^"):
            tree = Tree("power", (tree, self._signed(self._power)))
        self._depth -= 1
        return tree

    def _atom(self) -> Tree:
        kind, text = self._next
        if kind == "function":
            self._at += 1
            return self._function(text)
        if kind != "sign":
            self._at += 1
            return Tree(kind, text=text)
        if self._take("⌿"):
            return Tree("quotient", (self._argument(), self._argument()))
        if self._take("∅"):
            return Tree("list")
        if self._take("|"):
            outer, self._in_bars = self._in_bars, True
            inside = self._sum()
            self._close("|")
            self._in_bars = outer
            return call("abs", inside)
        if opening := self._take("(", "[", "{", "]"):
            return self._bracketed(opening)
        raise self._fault()

    def _argument(self) -> Tree:
        """What a command of LaTeX takes: a group, or one number or name."""
        if self._next.kind == "function" or self._next.text == "⌿":
            raise self._fault()
        return self._atom()

    def _bracketed(self, opening: str) -> Tree:
        if opening == "{" and self._take("}"):
            return Tree("list")
        outer, self._in_bars = self._in_bars, False
        items = self._items()
        self._in_bars = outer
        if opening == "{":
            self._close("}")
            return joined("list", items)
        if len(items) == 2:
            ends = opening.replace("]", "(") + self._close(")", "]", "[").replace("[", ")")
            return Tree("brackets", tuple(items), ends)
        if opening == "]":
            raise unexpected(opening)
        ends = opening + self._close(")" if opening == "(" else "]")
        return items[0] if len(items) == 1 else Tree("brackets", tuple(items), ends)

    def _function(self, name: str) -> Tree:
        if name in ("sqrt", "cbrt"):
            return self._root(number("3" if name == "cbrt" else "2"))
        if name == "binom" and self._next.text == "{":
            return call(name, self._argument(), self._argument())
        base = [self._argument()] if name == "log" and self._take("_") else []
        exponent = self._signed(self._argument) if self._take("^") else None
        if name in CIRCULAR and exponent == negative(number("1")):
            name, exponent = f"arc{name}", None
        arguments = [*self._arguments(), *base]
        if len(arguments) not in _ARGUMENTS.get(name, (1,)):
            raise unexpected(name)
        tree = call(name, *arguments)
        return Tree("power", (tree, exponent)) if exponent else tree

    def _arguments(self) -> tuple[Tree, ...]:
        if self._next.text in ("(", "[", "{", "|"):
            inside = self._atom()
            return inside.parts if inside.kind == "brackets" else (inside,)
        factors = [self._signed(self._power)]
        while self._next.kind == "name":
            factors.append(self._power())
        return (joined("product", factors),)

    def _root(self, index: Tree) -> Tree:
        if self._next.text == "[":
            index = self._atom()
        inside = self._atom() if self._next.text in ("(", "{") else self._signed(self._power)
        return call("root", inside, index)
