import pytest

from mobile_app.screens.blocks import Link
from mobile_app.screens.places import ToHome
from notions.language import use_language


@pytest.fixture
def page(window):
    from mobile_app.kivy_app.widgets.page import Page

    page = Page("Title")
    window.add_widget(page)
    return page


def link(title):
    from mobile_app.kivy_app.drawing import Painter

    return Painter(list, list, list).draw(Link(title, ToHome()))


def test_a_card_is_tapped_through_its_content(window, tap):
    from mobile_app.kivy_app.widgets.cards import TapCard
    from mobile_app.kivy_app.widgets.richtext import Text

    taps, label = [], Text("A choice")
    window.add_widget(TapCard(label, on_tap=lambda: taps.append("card")))
    tap(label)
    assert taps == ["card"]


def test_a_button_acts_only_while_enabled(page, tap):
    from mobile_app.kivy_app.widgets.buttons import PrimaryButton

    taps = []
    button = PrimaryButton("Check", lambda: taps.append("check"), disabled=True)
    page.set_actions(button)
    tap(button)
    assert taps == []
    button.disabled = False
    tap(button)
    assert taps == ["check"]


def test_every_control_is_as_large_as_a_fingertip(page, settle):
    from mobile_app.kivy_app.widgets.buttons import IconButton, PrimaryButton, QuietButton
    from mobile_app.kivy_app.widgets.cards import TapCard
    from mobile_app.kivy_app.widgets.fields import TextField

    controls = [PrimaryButton("Go"), QuietButton("Skip"), IconButton("cross"), TapCard(), TextField()]
    page.add(*controls)
    settle()
    assert min(min(control.size) for control in controls) >= 48


def test_the_main_action_stays_on_screen_under_a_long_page(page, settle):
    from mobile_app.kivy_app.widgets.buttons import PrimaryButton
    from mobile_app.kivy_app.widgets.richtext import Text

    button = PrimaryButton("Next")
    page.add(Text("word " * 500))
    page.set_actions(button)
    settle()
    assert page.body.height > 640
    assert 0 < button.y < button.top < page.scroll.y


def test_the_back_button_goes_back(window, tap):
    from mobile_app.kivy_app.widgets.page import Page

    taps = []
    page = Page("Lesson", on_back=lambda: taps.append("back"))
    window.add_widget(page)
    tap(page.back)
    assert taps == ["back"]


def test_a_label_takes_room_only_while_it_has_words(page, settle):
    from mobile_app.kivy_app.widgets.richtext import Text

    label = Text()
    page.add(label)
    settle()
    assert label.height == 0
    label.text = "Wrong password"
    assert label.height > 16


def test_a_field_gives_what_was_typed_at_the_enter_key(page, window, tap):
    from mobile_app.kivy_app.widgets.fields import TextField

    answers = []
    field = TextField("Answer", on_submit=lambda: answers.append(field.text))
    page.add(field)
    tap(field)
    window.dispatch("on_textinput", "3/4")
    window.dispatch("on_key_down", 13, 40, None, [])
    assert answers == ["3/4"]


def test_a_long_list_builds_rows_as_they_near_the_screen_without_jumping(page, settle):
    from mobile_app.kivy_app.widgets.long_list import LongList

    page.add(rows := LongList(link(f"Row {n}") for n in range(60)))
    for _ in range(5):
        settle()
    built, last = len(rows.children), rows.children[0]
    assert 640 < rows.height < 3 * 640
    page.scroll.scroll_y = 0
    settle()
    assert len(rows.children) > built
    assert last.to_window(*last.pos)[1] == pytest.approx(16, abs=1)
    for _ in range(8):
        page.scroll.scroll_y = 0
        settle()
    assert len(rows.children) == 60


def test_a_long_list_grows_after_a_jump_that_comes_while_it_is_still_settling(page, settle):
    from kivy.base import EventLoop

    from mobile_app.kivy_app.widgets.long_list import FIRST_ROWS, LongList

    page.add(rows := LongList(link(f"Row {n}\nof\nfour\nlines") for n in range(60)))
    EventLoop.idle()
    page.scroll.scroll_y = 0
    settle()
    assert len(rows.children) > FIRST_ROWS


def test_the_bubble_for_pasting_speaks_the_students_language(page, window, settle):
    from kivy.uix.textinput import TextInputCutCopyPaste

    from mobile_app.kivy_app.widgets.fields import TextField

    use_language("fr")
    page.add(field := TextField())
    window.add_widget(bubble := TextInputCutCopyPaste(textinput=field.input))
    settle()
    assert {button.text for button in bubble.content.children} == {"Couper", "Copier", "Coller"}


def test_a_long_title_stops_at_two_lines(page, settle):
    page.title.text = "A very long title " * 16
    settle()
    assert [mark.box.content.text[-1] == "…" for mark in page.title.sheet.placed] == [False, True]


def test_text_in_nested_cards_is_wrapped_once(page, settle, monkeypatch):
    from mobile_app.kivy_app.widgets.sheet import Sheet

    settle()
    widths, write = [], Sheet.write
    monkeypatch.setattr(Sheet, "write", lambda sheet, text: (widths.append(sheet.width), write(sheet, text)))
    page.add(link("A chapter"))
    settle()
    assert len(widths) == 1


def test_a_page_keeps_its_place_when_its_content_is_built_anew(page, settle):
    places = []
    for count in (30, 30, 50):
        page.body.clear_widgets()
        page.add(*(rows := [link(f"Row {n}") for n in range(count)]))
        settle()
        if not places:
            page.scroll.scroll_y = 0.37
            settle()
        places.append(rows[12].to_window(*rows[12].pos)[1])
    assert places == pytest.approx([places[0]] * 3, abs=1)
