import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import server.run.demo
from notions.course.blanks import with_blanks
from notions.course.richtext import spans_of
from notions.formats.folder.reader import read_course
from notions.formats.text.html import to_html
from notions.formats.text.markdown import text_faults, typeset


class Page(HTMLParser):
    """What a browser would find in the HTML of a text."""

    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.words, self.prose, self._in_maths = [], [], "", "", False
        self.feed(to_html(text, lambda name: f"/media?name={name}").encode().decode())
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes
        self._in_maths |= tag == "math"

    def handle_endtag(self, tag):
        self._in_maths &= tag != "math"

    def handle_data(self, data):
        self.words += data
        self.prose += "" if self._in_maths else data


MARKED = [
    "<MARK>",
    "[a](MARK) <http://MARK.example>",
    "```MARK\na\n```",
    r"$\href{MARK}{x}$",
    r'$\color{MARK" MARK="}{x}$',
    r"$\class{MARK}{x}\style{MARK}{x}\colorbox{MARK}{x}\fcolorbox{MARK}{MARK}{x}$",
    r"$\hspace{MARK}\kern{MARK}\rule{MARK}{MARK}\genfrac{(}{)}{MARK}{0}{a}{b}$",
    r"$\text{</mtext><MARK>}$",
    r"$\unknown{</code><MARK>}$",
    '![a" MARK="](a.png "MARK")',
]


@pytest.mark.parametrize("text", MARKED)
def test_an_authors_words_become_no_tag_and_no_attribute(text):
    page = Page(text)
    assert "mark" not in str([page.tags, [(k, v) for k, v in page.attributes if k != "alt"]]).lower()


@given(st.lists(st.sampled_from([*MARKED, *"$${}|*`\n#>-", "\n\n", "|a|b|\n|:-:|-:|\n", "1. "]), max_size=8))
def test_no_text_needs_what_the_security_policy_forbids(pieces):
    page = Page("".join(pieces))
    assert not {"script", "style", "a", "mark"} & set(page.tags)
    assert not [name for name, _ in page.attributes if name in ("style", "href", "id") or name.startswith("on")]


def test_maths_and_signs_survive():
    page = Page(r"At 9:00, is $a<b$ or $\frac{1}{2}$? It costs $5 and $10, and 2*3*4 <b>.")
    assert page.words == "At 9:00, is a<b or 12? It costs $5 and $10, and 2*3*4 <b>."
    assert page.tags.count("math") == 2
    assert "mfrac" in page.tags


def test_a_formula_breaks_where_its_author_says_and_a_long_one_may_wrap():
    assert "br" in Page(r"$a\\b$").tags
    assert "wbr" not in Page("$x = -12$").tags
    long = Page("$-a+b+c+d+e+f+g=-h$")
    assert (long.tags.count("wbr"), long.words) == (7, "−a+b+c+d+e+f+g=−h")


def test_no_formula_can_push_the_page_aside():
    assert [v for k, v in Page(r"$\hspace{999em}\kern{-50em}\rule{90em}{90em}$").attributes if "em" in v] == ["1em"] * 2


def test_a_character_that_does_not_exist_is_a_fault_and_breaks_no_page():
    text = r"$\text{&#xD800;}$"
    assert Page(text).words == text
    assert "does not exist" in text_faults(text)[0]


def test_only_images_that_a_phone_would_show_are_shown():
    assert ("src", "/media?name=a b(.png") in Page("![A kite](<media/a b(.png>)").attributes
    for source in "https://example.org/a.png", "other/a.png", "a.tiff":
        page = Page(f"![A kite]({source})")
        assert (page.tags, page.words) == ([], "[A kite]")


def test_a_page_has_the_words_that_the_phone_has():
    course = read_course(Path(server.run.demo.__file__).with_name("course"))
    texts = [text.replace("$", "") for reading in course.readings.values() for text in reading.texts]
    for text, document in typeset(texts).documents.items():
        on_phone = "".join(span.text for span in spans_of(document) if not span.image)
        assert "".join(Page(text).prose.split()) == "".join(on_phone.split())


@pytest.mark.parametrize(
    ("latex", "kinds"),
    [
        ("(-3, -2) - 1", "sign sign subtraction"),
        (r"-x = -3 \times -2", "sign sign sign"),
        ("|-3| - |x| - 5! - y^{-1}", "sign subtraction subtraction subtraction sign"),
        (r"]-1; -2[ \cup [a] - \left(-b\right) - c", "sign sign subtraction sign subtraction"),
    ],
)
def test_a_minus_that_follows_no_term_is_spaced_as_a_sign(latex, kinds):
    minuses = re.findall("<mo([^>]*)>−", to_html(f"${latex}$", str))
    assert ["sign" if "prefix" in each else "subtraction" for each in minuses] == kinds.split()


def test_a_gap_is_one_drawn_blank_among_words_and_in_a_formula_on_a_page_and_on_a_phone():
    text = with_blanks("It is **[[1]]**, or $[[1]]$.")
    assert (Page(text).words, Page(text).tags.count("munder")) == ("It is (1)―, or (1)―.", 2)
    among_words, in_formula = (span for span in spans_of(typeset([text]).documents[text]) if span.formula)
    assert (among_words.formula, among_words.text) == (in_formula.formula, "(1)")


def test_only_what_must_stretch_or_is_no_common_sign_keeps_the_maths_font():
    written = to_html(r"$f(x) + \left[\Delta\right] = \sum y$", str)
    assert re.findall('class="variable">(.)', written) == ["f", "x", "y"]
    assert re.findall('class="lettered"[^>]*>(.)', written) == ["(", ")", "+", "="]
