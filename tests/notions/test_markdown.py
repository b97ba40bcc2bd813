import pytest
from cattrs.preconf.json import make_converter
from hypothesis import given, settings
from hypothesis import strategies as st

from notions.course.richtext import Span, Typeset, plain_text
from notions.formats.text.markdown import images_of, text_faults, typeset

LESSON = r"""# Fractions

Half is $\frac{1}{2}$, **always**.
$$x^2 = 4$$
Then:

3. first
   - inner
4. second

> Remember.

```
a[i]
    b
```

| n | half |
| - | ---: |
| 2 | 1 |

![A pie](media/pie.png)
"""


def document(text):
    return typeset([text]).documents[text]


def test_a_lesson_becomes_flat_blocks_in_order():
    blocks = document(LESSON).blocks
    assert [(block.kind, block.marker, block.indent, block.quote) for block in blocks] == [
        ("heading", "", 0, 0),
        ("paragraph", "", 0, 0),
        ("maths", "", 0, 0),
        ("paragraph", "", 0, 0),
        ("item", "3.", 1, 0),
        ("item", "–", 2, 0),
        ("item", "4.", 1, 0),
        ("paragraph", "", 0, 1),
        ("code", "", 0, 0),
        ("table", "", 0, 0),
        ("paragraph", "", 0, 0),
    ]
    assert [cell.align for cell in blocks[9].rows[1]] == ["left", "right"]


def test_plain_text_keeps_the_meaning_of_a_lesson():
    assert plain_text(document(LESSON)) == (
        "Fractions\nHalf is 1/2, always.\nx^2 = 4\nThen:\n3. first\n– inner\n4. second\nRemember.\n"
        "a[i]\n    b\nn | half\n2 | 1\nA pie"
    )


def test_typeset_text_survives_the_trip_through_json():
    converter = make_converter(omit_if_default=True)
    before = typeset([LESSON, ""])
    assert converter.loads(converter.dumps(before), Typeset) == before


def test_the_order_of_the_texts_does_not_change_the_output():
    texts = [r"$\sqrt{2}$", LESSON, r"$\frac{3}{4}$"]
    dumps = make_converter().dumps
    assert dumps(typeset(texts)) == dumps(typeset(reversed(texts)))


@pytest.mark.parametrize(
    "text",
    [
        *["1.", "-", "+", "*", "> 5", "> x", "- 3", "---", "1) 4", "# of sides", "2*3*4", "a*b*c", "2**3**4"],
        *["$5 and $10", "From $5-$10", "5$ or 10$", "a[i]", "[b]x[/b]", "<b>x</b>", "(___, ___)", "[a]: b"],
    ],
)
def test_text_that_only_looks_like_markup_shows_as_written(text):
    (block,) = document(text).blocks
    assert (block.kind, block.quote, block.spans) == ("paragraph", 0, (Span(text),))


def test_emphasis_may_end_inside_a_word():
    assert document("*n*th **2*3**").blocks[0].spans == (Span("n", italic=True), Span("th "), Span("2*3", bold=True))


def test_one_line_that_opens_with_a_capital_can_be_a_heading():
    assert document("## Angles").blocks[0].level == 2


def test_images_are_named_by_their_file_in_the_media_folder():
    assert images_of("![a](media/x.png) ![b](<é y.jpg>) ![c](x.png) `![d](z.png)`") == ["x.png", "é y.jpg"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("![a](https://example.org/x.png)", "offline"),
        ("![a](data:text/plain,x)", "offline"),
        ("![a](../../x.png)", "not in the media folder"),
        ("![a]()", "not in the media folder"),
        ("![a](x.tiff)", "PNG"),
        ("a\n\n> > > > > b", "more than 4 deep"),
        ("*a " * 200 + "b" + " a*" * 200, "more than 40 deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_gives_its_cause_and_stops_typesetting(text, cause):
    (fault,) = text_faults(text)
    assert cause in fault
    with pytest.raises(ValueError, match=cause):
        typeset([text])


def test_every_fault_of_a_text_is_listed():
    assert len(text_faults(r"$\foo$, $\baz$ and ![a](//example.org/x.png)")) == 3


MARKDOWN = ["\n", "\n\n", "- ", "> ", "# ", "*", "`", "|", "\n|-|\n", "![a](x.png)", "$", "$$", " ", "a"]
LATEX = [
    *"x1-=^_{}()&',|é中\x01",
    *[r"\frac", r"\frac{1}{2}", r"\sqrt", r"\sqrt[3]", r"\left(", r"\right)", r"\\", r"\,", r"\!", "{}"],
    *[r"\text{a}", r"\text{}", r"\hat", r"\not", r"\sum", r"\phantom", r"\begin{cases}", r"\end{cases}"],
]


@pytest.mark.parametrize("text", [r"m²$\oops$", r"`$\oops$`", r"\$\oops$", r"$\oops $", r"$\oops$5"])
def test_what_only_looks_like_a_formula_has_no_fault(text):
    assert text_faults(text) == []


def pieces_of(alphabet):
    return st.lists(st.sampled_from(alphabet), max_size=8).map("".join)


@settings(deadline=None, max_examples=200, derandomize=True)
@given(pieces_of(MARKDOWN), pieces_of(LATEX))
def test_a_text_without_faults_can_always_be_typeset(words, latex):
    text = f"{words} ${latex}$"
    if not text_faults(text):
        assert text in typeset([text]).documents
