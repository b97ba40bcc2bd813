"""The CSS that carries meaning, turned into the tags that say the same."""

import re
from xml.etree.ElementTree import Element

from notions.formats.banks import remarks

OVERLINE = "overline"  # a tag of Cinq's own

_TAG_OF_STYLE = {
    r"vertical-align:(?:super|text-top|\d*\.?\d*[1-9])": "sup",
    r"vertical-align:(?:sub|-\d*\.?\d*[1-9])": "sub",
    r"text-decoration[\w-]*:[^;]*overline": OVERLINE,
    r"text-decoration[\w-]*:[^;]*underline": "u",
    r"text-decoration[\w-]*:[^;]*line-through": "s",
    r"font-weight:(?:bold|[6-9]00)": "b",
    r"font-style:italic": "i",
}
_LIST_TYPES = {"upper-roman": "I", "lower-roman": "i", "upper-alpha": "A", "lower-alpha": "a"}
_LIST_TYPES |= {"upper-latin": "A", "lower-latin": "a"}
_GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ≤≥×÷≠≈∞→√∠"
_IN_SYMBOL = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz£³´¸¹»¥®ÖÐ", _GREEK)
_COLOUR = re.compile(r"(?:^|;)(?:background(?:-color)?|color):([^;]+)")
_GREY = re.compile(
    r"black|white|gr[ae]y|inherit|initial|transparent|windowtext|var.*|#(\w\w?)\1\1|rgba?\((\d+),\2,\2\b.*"
)


def with_styles_as_tags(root: Element) -> Element:
    whole = "".join(root.itertext()).strip()
    for node in [each for each in root.iter() if each.get("style") or each.get("face")]:
        style = re.sub(r"[\s\"']", "", node.get("style", "").lower())
        if "display:none" in style:
            node.text, node[:] = "", []
        if node.tag == "ol" and (type := re.search(r"list-style(?:-type)?:([\w-]+)", style)):
            node.set("type", _LIST_TYPES.get(type[1], ""))
        if re.search("(?:^|font-family:)symbol(?:[,;]|$)", node.get("face", "").lower() or style):
            _from_symbol(node)
        is_coloured = any(not _GREY.fullmatch(colour) for colour in _COLOUR.findall(style))
        if is_coloured and "".join(node.itertext()).strip() not in ("", whole) and node.tag == "span":
            remarks.note("Its colours are not kept. Check that it can be answered without them.")
        if node.tag in ("span", "font"):
            for tag in (tag for pattern, tag in _TAG_OF_STYLE.items() if re.search(pattern, style)):
                inner = Element(tag)
                inner.text, inner[:], node.text, node[:] = node.text, list(node), None, [inner]
    return root


def _from_symbol(node: Element) -> None:
    """The font draws an m as μ. Word may also write its letters from U+F020 up."""

    def greek(text: str | None) -> str:
        return re.sub("[\uf020-\uf0ff]", lambda sign: chr(ord(sign[0]) - 0xF000), text or "").translate(_IN_SYMBOL)

    for each in node.iter():
        each.text, each.tail = greek(each.text), each.tail if each is node else greek(each.tail)
