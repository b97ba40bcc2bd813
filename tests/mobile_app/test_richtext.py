import io
from pathlib import Path

import pytest
from PIL import Image

from notions.formats.text.markdown import typeset


@pytest.fixture
def show(window, settle):
    from mobile_app.kivy_app.widgets.richtext import RichText

    def shown(text, width=328, **options):
        made = typeset([text])
        widget = RichText(made.documents[text], made.pictures, size_hint_x=None, width=width, **options)
        window.add_widget(widget)
        settle()
        return widget

    return shown


def runs(widget):
    return [mark.box.content for mark in widget.sheet.placed if hasattr(mark.box.content, "text")]


def colours(widget):
    texture = widget.export_as_image().texture
    return {colour for _, colour in Image.frombytes("RGBA", texture.size, texture.pixels).getcolors(1 << 24)}


def test_height_follows_the_width(show):
    widget = show("word " * 30)
    wide = widget.height
    widget.width = 150
    assert widget.height > 1.8 * wide
    widget.width = 328
    assert widget.height == wide


def test_words_formulas_and_list_markers_share_a_baseline(show):
    widget = show("1. Add $\\frac{1}{2}$ to $x^2$\n2. Stop")
    assert len({mark.baseline for mark in widget.sheet.placed}) == 2


@pytest.mark.parametrize(
    "text",
    [
        r"$$\frac{a+b+c+d+e+f+g+h+i+j+k+l+m+n}{2}$$",
        "w" * 200,
        "| " + "heading |" * 8 + "\n" + "|-" * 8 + "|\n" + "| 1 " * 8 + "|",
        "```\n" + "code " * 30 + "\n```",
    ],
    ids=["formula", "word", "table", "code"],
)
def test_nothing_runs_past_the_edge(show, text):
    widget = show(text, width=200)
    assert 150 < max(mark.x + mark.box.width for mark in widget.sheet.placed) <= 201


@pytest.mark.parametrize("kept", ["50 000", "−9 °C", "500 m", "« oui »", "quoi ?"])
def test_no_line_ends_inside_a_number_before_its_unit_or_at_french_punctuation(show, kept):
    widget = show(f"some words {kept} and more")
    for widget.width in range(70, 170, 5):
        assert any(kept in run.text.replace("\xa0", " ") for run in runs(widget))


def test_a_formula_takes_the_colour_of_the_text(show):
    assert (255, 0, 0, 255) in colours(show(r"$\frac{1}{2}$", color=(1, 0, 0, 1), font_size=48))


def test_signs_that_roboto_lacks_come_from_dejavu(show):
    fonts = {run.text: Path(run.face.file).stem for run in runs(show("Жα∈→∠é"))}
    assert fonts == {"Жα": "Roboto-Regular", "∈→∠": "DejaVuSans", "é": "Roboto-Regular"}


def test_brackets_are_not_kivy_markup(show):
    assert [run.text for run in runs(show("a[i] [b]x[/b]"))] == ["a[i] [b]x[/b]"]


def test_an_image_keeps_its_colours_and_fits_the_line(show):
    png = io.BytesIO()
    Image.new("RGB", (1000, 500), (0, 200, 0)).save(png, "PNG")
    widget = show("![A field](x.png)", media={"x.png": png.getvalue()}.__getitem__)
    assert (0, 200, 0, 255) in colours(widget)
    assert widget.height == pytest.approx(328 / 2, abs=10)


@pytest.mark.parametrize("media", [None, {}.__getitem__, lambda _: b"damaged"])
def test_an_image_that_cannot_be_shown_gives_way_to_its_description(show, media):
    assert [run.text for run in runs(show("![A field](x.png)", media=media))] == ["A field"]


def test_a_small_formula_is_the_same_way_up_as_a_large_one(show):
    def ink_in_upper_half(size):
        texture = show(r"$\frac{888}{1}$", font_size=size).export_as_image().texture
        alpha = texture.pixels[3::4]
        return sum(alpha[: len(alpha) // 2]) / sum(alpha)

    assert ink_in_upper_half(20) == pytest.approx(ink_in_upper_half(56), abs=0.15)
