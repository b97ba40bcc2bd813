"""Markdown with `$…$` maths as HTML with MathML. It shares the phone's parser, so both show the same thing."""

from collections.abc import Callable, Iterable
from html import escape

from markdown_it.tree import SyntaxTreeNode

from notions.course.media_html import image_html, sound_html
from notions.formats.media import names_a_sound
from notions.formats.text.markdown import images_of
from notions.formats.text.markdown_parser import parse
from notions.formats.text.maths_html import formula_html

_CONTAINERS = {"p", "ul", "li", "blockquote", "thead", "tbody", "tr", "strong", "em"}
_ALIGNMENTS: dict[object, str] = {"text-align:center": ' class="center"', "text-align:right": ' class="right"'}


def to_html(text: str, image_address: Callable[[str], str]) -> str:
    """Safe to put in a page. One line gives no paragraph, so it may stand in a label.

    `image_address` turns the name of a file in the course's media into its address.
    """
    tree = parse(text)
    return _Writer(image_address).all(tree.children) if tree is not None else escape(text)


class _Writer:
    def __init__(self, image_address: Callable[[str], str]) -> None:
        self._image_address = image_address

    def all(self, nodes: Iterable[SyntaxTreeNode]) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text" | "text_special":
                return escape(node.content)
            case "softbreak":
                return " "
            case "hardbreak" | "hr":
                return f"<{node.tag}>"
            case "code_inline":
                return f"<code>{escape(node.content)}</code>"
            case "fence" | "code_block":
                return f'<pre tabindex="0" dir="ltr"><code>{escape(node.content.rstrip())}</code></pre>'
            case "math_inline" | "math_inline_double" | "math_block":
                return formula_html(node.content, display=node.type != "math_inline")
            case "image":
                return self._image(str(node.attrs["src"]), node.content)
            case "heading":  # under the page's own title
                return self._element(f"h{min(int(node.tag[1]) + 1, 6)}", node)
            case "table":  # it may scroll sideways, so a keyboard must reach it
                return self._element("table", node, ' tabindex="0"')
            case "ordered_list":
                return self._element("ol", node, f' start="{int(node.attrs.get("start", 1))}"')
            case "th" | "td":
                return self._element(node.tag, node, _ALIGNMENTS.get(node.attrs.get("style"), ""))
        # A link keeps only its words, as on the phone.
        return self._element(node.tag, node) if node.tag in _CONTAINERS and not node.hidden else self.all(node.children)

    def _image(self, source: str, words: str) -> str:
        """An image that a phone would refuse, such as a remote one, leaves only its alt text."""
        names = images_of(f"![](<{source}>)")
        if not names:
            return f"[{escape(words)}]"
        return (sound_html if names_a_sound(names[0]) else image_html)(self._image_address(names[0]), words)

    def _element(self, tag: str, node: SyntaxTreeNode, attributes: str = "") -> str:
        return f"<{tag}{attributes}>{self.all(node.children)}</{tag}>"
