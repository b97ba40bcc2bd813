"""Cinq's dialect of Markdown: `$…$` is maths, 2*3*4 is a product, and one line is no list."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from notions.course.blanks import BLANK, DRAWN_BLANK

MAX_LEVELS = 40  # of the parser's own tree, which is walked by recursion
_TITLE_OR_QUOTE = re.compile(r"(?:#{1,6}|>) +[*_]*(\w)")
# Nothing in such a line can hide a dollar sign from the parser, or keep it from opening or closing a formula.
_WORDS_AND_FORMULAS = re.compile(r"(?>[^$\\`\[<\0\r]++|(?<![\w$])\$(?!\s)[^$\0\r]++(?<![\s\\])\$(?![\w$]))*+")
_STARS_OR_BLANK = re.compile(r"\*+|_{3,}")


def parse(text: str) -> SyntaxTreeNode | None:
    """None if the formatting is nested too deep to walk."""
    tokens = _PARSER.parseInline(text.strip()) if is_phrase(text) else _PARSER.parse(text)
    return None if _depth(tokens) > MAX_LEVELS else SyntaxTreeNode(tokens)


def is_phrase(text: str) -> bool:
    """Whether to parse inline: one line such as "1." or "> 5" is no list or quote unless a capital follows."""
    line = text.strip()
    opening = _TITLE_OR_QUOTE.match(line)
    return "\n" not in line and not (opening and opening[1].isupper())


def formulas_in(phrase: str) -> list[str]:
    if _WORDS_AND_FORMULAS.fullmatch(phrase):
        return phrase.split("$")[1::2]
    tokens = (token for line in _PARSER.parseInline(phrase.strip()) for token in line.children or ())
    return [token.content for token in tokens if token.type.startswith("math_inline")]


def _depth(tokens: list[Token]) -> int:
    return max((token.level + 1 + _depth(token.children or []) for token in tokens), default=0)


def _numbered_blank(state: StateInline, silent: bool) -> bool:
    """A gap among words is drawn as one in a formula is."""
    if not (blank := BLANK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("math_inline", "math", 0).content = blank.expand(DRAWN_BLANK)
    state.pos = blank.end()
    return True


def _literal_signs(state: StateInline, silent: bool) -> bool:
    """Keep the stars of 2*3*4 and a blank such as ___ from being read as emphasis."""
    run = _STARS_OR_BLANK.match(state.src, state.pos, state.posMax)
    if not run or (run[0][0] == "*" and not _is_product(state, run)):
        return False
    if not silent:
        state.pending += run[0]
    state.pos = run.end()
    return True


def _is_product(state: StateInline, stars: re.Match[str]) -> bool:
    before, after = state.src[: stars.start()][-1:], state.src[stars.end() :][:1]
    if before.isdigit() and after.isdigit():
        return True
    between_operands = (before.isalnum() or before == ")") and (after.isalnum() or after == "(")
    # The second star of "*n*th" closes emphasis.
    inside_emphasis = sum(mark.open - mark.close for mark in state.delimiters) > 0
    return stars[0] == "*" and between_operands and not inside_emphasis


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("js-default", {"html": False})
        # A reference would swallow a line such as "[a]: the first term".
        self.disable(["reference", "strikethrough"])
        # Without spaces inside the dollars or digits outside them, "$5 and $10" stays text.
        self.use(
            dollarmath_plugin,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
            allow_labels=False,
            allow_blank_lines=False,
        )
        self.inline.ruler.before("emphasis", "numbered_blank", _numbered_blank)
        self.inline.ruler.before("emphasis", "literal_signs", _literal_signs)

    def validateLink(self, url: str) -> bool:
        """No link is ever followed, and an image at any address must reach the check that refuses it."""
        return True


_PARSER = _Parser()
