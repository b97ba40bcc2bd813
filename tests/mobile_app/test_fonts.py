import io
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from notions.course.richtext import needs_glyph
from notions.formats.text.glyphs import phone_characters
from tests.builders import course, question, release
from tests.fonts import square_font


@pytest.fixture
def fonts(window):
    from mobile_app.kivy_app.widgets import fonts

    yield fonts
    fonts.use_course_font(None)


def test_the_phone_and_the_server_agree_on_what_can_be_drawn(fonts):
    marks = {char for char in map(chr, range(0x1F700)) if needs_glyph(char)}
    assert marks - set(fonts.undrawable("".join(marks))) == marks & phone_characters()


def test_a_title_is_drawn_in_the_courses_font_only_while_it_is_in_use(fonts, window, settle):
    from mobile_app.kivy_app.widgets.richtext import Text

    fonts.use_course_font(release(course(media={"own.ttf": square_font("水")})))
    window.add_widget(title := Text("水", 100, (1, 0, 0, 1), bold=True))
    settle()
    pixels = title.export_as_image().texture.pixels
    assert sum(alpha > 127 for alpha in pixels[3::4]) == pytest.approx(80 * 80, rel=0.05)
    fonts.use_course_font(release())
    assert fonts.undrawable("a水") == "水"


def test_a_field_changes_font_for_what_is_typed(fonts, window, settle):
    from mobile_app.kivy_app.widgets.fields import TextField

    window.add_widget(field := TextField())
    settle()
    settle()
    for typed, font in [("Жα", "Roboto-Regular"), ("∈→∠", "DejaVuSans")]:
        field.input.insert_text(typed)
        settle()
        assert Path(field.input.font_name).stem == font
    assert field.text == "Жα∈→∠"
    assert field.input.cursor_pos[0] - 16 == pytest.approx(
        fonts.text_width(field.text, fonts.Face(fonts.FALLBACK, 18)), abs=2
    )


def test_marks_that_leave_no_ink_never_show_as_boxes(fonts):
    face = fonts.Face(fonts.font_file(), 16)
    assert "".join(text for text, _ in fonts.runs("a\u2066b\u3000c\td", face)) == "ab c d"


def test_a_question_that_cannot_be_shown_in_full_gives_the_cause(fonts):
    from mobile_app.kivy_app.obstacles import obstacle_to_drawing

    Image.new("RGB", (4, 4)).save(jpeg := io.BytesIO(), "JPEG")
    texts = {
        "![](good.jpg) $\\frac{1}{2}$ ∠ 水": None,
        "![](bad.png)": "The phone cannot open the image bad.png.",
        "$\\frac{1}{3}$": "The phone cannot draw the formula 1/3.",
        "火": "The phone has no font for 火 (U+706B).",
    }
    questions = tuple(question(str(n), text=text) for n, text in enumerate(texts))
    media = {"good.jpg": jpeg.getvalue(), "bad.png": b"bad", "own.ttf": square_font("水")}
    made = release(course(questions=questions, media=media))
    pictures = made.text("adding").typeset.pictures
    pictures.update({key: replace(picture, png=b"bad") for key, picture in pictures.items() if ">3<" in key})
    obstacles = [obstacle_to_drawing(made, each) for each in questions]
    assert [obstacle and obstacle.words for obstacle in obstacles] == list(texts.values())
