"""Converts plain text to Markdown that shows the same words, keeping its LaTeX whole as `$…$`."""

import re
from collections.abc import Callable

# Unicode keeps these for a program's own use. They stand for a piece set aside, and for the ends of bold and italic.
PIECE, PIECE_END, BOLD, BOLD_END, ITALIC, ITALIC_END = MARKS = "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"
_UNSEEN = re.compile(f"[{MARKS}\ufeff]")
_PIECE = re.compile(rf"{PIECE}(\d{{1,9}}){PIECE_END}")

MATHS = re.compile(
    r"\\\((?P<inline>(?>[^\\]|\\[^()])*+)\\\)"
    r"|\\\[(?P<display>(?>[^\\]|\\[^\[\]])++)\\]"
    r"|\$\$(?P<double>(?>[^$\\]|\\.)++)\$\$"
    r"|\[tex](?P<tex>(?>(?!\[/?tex]).)++)\[/tex]"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather)\*?)}(?>(?!\\(?:begin|end)\{(?P=name)}).)++"
    r"\\end\{(?P=name)})"
    # One dollar is money or a variable, unless it hugs a formula or the formula has a command in it.
    r"|(?<![\w\\$])\$(?P<single>(?![\s,.;:)/])(?>(?!</)[^$\\\n]|\\.)++(?<![\s(\[])"
    r"|(?= [^$\n]{0,200}?\\[a-zA-Z])(?>(?!</)[^$\\\n]|\\.)++)\$(?![\w$])",
    re.DOTALL,
)
_SIGNS = re.compile(
    r"\\(?![a-zA-Z0-9 ])|[`$]|(?<![\d ])\*|\*(?![\d ])|(?<= )\*(?=\d)|(?<=\d)\*(?= )"
    r"|(?<!_)(?:(?<![^\W_])__?(?!_)|__?(?!\w))"
    r"|](?=\()|<(?=[^\s<>]*[:@][^\s<>]*>)|&(?=#?\w+;)"
)
_BLOCK_SIGN = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>|]|[-+*](?: |$)|[-=_:][-=_:| ]*$|~~~))", re.MULTILINE)
_TITLE_SIGN = re.compile(r"(?:#{1,6}|>) ")
_NEEDS_CARE = re.compile(rf"[\\`$*_\[\]<&\n\r\t{MARKS}\ufeff]|^\s*[#>]|  ")
_MAY_BE_MISREAD = re.compile(rf"[\\`$*_\]<&#>\n\r\t\f{BOLD}-{ITALIC_END}]|  ")
_EMPHASES = [re.compile(rf"{start}([^{start}{end}]*){end}") for start, end in ((ITALIC, ITALIC_END), (BOLD, BOLD_END))]


def from_text(text: str) -> str:
    """Plain text as Markdown, with its line breaks kept."""
    if is_bare(text):
        return text.strip()
    pieces = Pieces()
    paragraphs = re.split(r"\n\s*\n", pieces.without_maths(text).strip())
    return pieces.put_back("\n\n".join(as_paragraph(each, alone=len(paragraphs) == 1) for each in paragraphs))


def from_markdown(text: str) -> str:
    r"""Another program's Markdown, whose maths may be written `\(…\)`."""

    def in_dollars(found: re.Match[str]) -> str:
        is_native = found[0][0] in "$`" or (found["display"] and not re.search(r"[\\^_=]", found["display"]))
        return found[0] if is_native else pieces.without_maths(found[0])

    pieces = Pieces()
    return pieces.put_back(
        re.sub(rf"(?s)```.*?```|`[^`\n]+`|{MATHS.pattern}", in_dollars, _UNSEEN.sub("", text))
    ).strip()


def is_bare(text: str) -> bool:
    """Whether it reads the same as text, as HTML and as Markdown. Most of a bank does."""
    return not _NEEDS_CARE.search(text)


class Pieces:
    """Formulas, images and code, set aside while the words around them are cleaned and escaped."""

    def __init__(self) -> None:
        self._kept: list[tuple[str, str]] = []  # each as Markdown, and as it was written

    def keep(self, markdown: str, written: str = "") -> str:
        self._kept.append((markdown, written))
        return f"{PIECE}{len(self._kept) - 1}{PIECE_END}"

    def formula(self, latex: str, written: str = "", *, display: bool = False) -> str:
        latex, dollars = " ".join(latex.split()), "$$" if display else "$"
        latex = re.sub(r"\\(?:text|mbox)\{[^{}]*\$[^{}]*}", _text_around_maths, latex)
        if (len(latex) - len(latex.rstrip("\\"))) % 2:  # what is left of a closing "\ "
            latex = latex[:-1].rstrip()
        return self.keep(f"{dollars}{latex}{dollars}" if latex else "", written or latex)

    def without_maths(self, text: str, decoded: Callable[[str], str] = str) -> str:
        def set_aside(found: re.Match[str]) -> str:
            # Moodle's TeX filter drew $$…$$ in the line, and most authors still use it so.
            around = found.string[found.start() - 1 : found.start()] + found.string[found.end() : found.end() + 1]
            display = found.lastgroup in ("display", "environment") or (found["double"] and "\n" in around)
            return self.formula(decoded(found[found.lastgroup or 0]), decoded(found[0]), display=bool(display))

        return MATHS.sub(set_aside, _UNSEEN.sub("", text))

    def as_written(self, text: str) -> str:
        return _UNSEEN.sub("", _PIECE.sub(lambda found: self._piece(found)[1], text))

    def put_back(self, text: str, *, in_table: bool = False) -> str:
        # Markdown does not read a formula that touches a digit or another formula, so add a space.
        text = re.sub(rf"(?<={PIECE_END})(?=[\d{PIECE}])|(?<=\d)(?={PIECE})", " ", text)

        def markdown(found: re.Match[str]) -> str:
            piece = self._piece(found)[0]
            return piece.replace("|", "\\|") if in_table else piece

        text = _UNSEEN.sub("", _PIECE.sub(markdown, text))
        return text.replace("\\$", "$") if text.count("$") == 1 and "\\\\$" not in text and "`" not in text else text

    def _piece(self, found: re.Match[str]) -> tuple[str, str]:
        return self._kept[int(found[1])] if int(found[1]) < len(self._kept) else ("", "")


def as_paragraph(text: str, *, alone: bool) -> str:
    """Escapes only what Markdown would misread. One line that stands `alone` is never taken for a list."""
    if alone and not _MAY_BE_MISREAD.search(text):
        return text.strip()
    lines = [line for each in text.split("\n") if (line := re.sub(r"[ \t\r\f]+", " ", each).strip())]
    text = _SIGNS.sub(lambda sign: "".join("\\" + each for each in sign[0]), "\n".join(lines))
    if not alone or len(lines) > 1 or _TITLE_SIGN.match(text):
        text = _BLOCK_SIGN.sub(lambda sign: sign[0] + "\\", text)
    text = text.replace(BOLD_END + BOLD, "").replace(ITALIC_END + ITALIC, "")  # editors cut one word into runs
    for emphasis in _EMPHASES:
        text = emphasis.sub(_emphasised, text)
    return "  \n".join(line for each in text.split("\n") if (line := each.strip()))


def _emphasised(found: re.Match[str]) -> str:
    """Markdown's stars must touch their words. The emphasis is dropped where they would show as stars."""
    words, stars = found[1].strip(), "**" if found[0][0] == BOLD else "*"
    if not words:
        return found[1]
    before, _, after = found[1].partition(words)
    left = (found.string[max(found.start() - 3, 0) : found.start()] + before).rstrip(BOLD + ITALIC)[-1:]
    right = (after + found.string[found.end() : found.end() + 3]).lstrip(BOLD_END + ITALIC_END)[:1]
    if stars == "**":  # between two letters these are never a product
        left = "" if left.isalpha() and words[0].isalpha() else left
        right = "" if right.isalpha() and words[-1].isalpha() else right
    if left.isalnum() or right.isalnum() or left in ("*", ")", BOLD_END, ITALIC_END) or right == "*":
        return found[1]
    return f"{before}{stars}{words}{stars}{after}"


def _text_around_maths(found: re.Match[str]) -> str:
    r"""`\text{if $x$ is odd}` without its dollars, which would end the formula."""
    parts = re.split(r"(?<!\\)\$", found[0].partition("{")[2][:-1])
    return "".join(part if place % 2 else rf"\text{{{part}}}" for place, part in enumerate(parts) if part)
