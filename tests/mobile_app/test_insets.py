"""Android is simulated here: a 1080×2400 screen, a status bar of 100, a navigation bar of 60 and a keyboard of 900."""

from types import SimpleNamespace as Java

import pytest

from mobile_app.kivy_app.insets import AndroidInsets, Insets


def view(top, bottom, **methods):
    def locate(corner):
        corner[:] = 0, top

    return Java(getLocationOnScreen=locate, getWidth=lambda: 1080, getHeight=lambda: bottom - top, **methods)


def android(api, keyboard):
    def covered(kinds):
        return Java(left=0, top=100 * (kinds & 1), right=0, bottom=900 if keyboard and kinds & 8 else 60)

    def visible(frame):
        vars(frame).update(left=0, top=100, right=1080, bottom=1500 if keyboard else 2340)

    decor = view(0, 2400, getRootWindowInsets=lambda: Java(getInsets=covered), getWindowVisibleDisplayFrame=visible)
    content = view(0, 2400) if api >= 35 else view(100, 2340)
    activity = Java(getWindow=lambda: Java(getDecorView=lambda: decor), findViewById=lambda _: content)
    kinds = Java(systemBars=lambda: 7, displayCutout=lambda: 128, ime=lambda: 8)
    return {
        "org.kivy.android.PythonActivity": Java(mActivity=activity),
        "android.R$id": Java(content=1),
        "android.graphics.Rect": Java,
        "android.os.Build$VERSION": Java(SDK_INT=api),
        **({"android.view.WindowInsets$Type": kinds} if api >= 30 else {}),
    }.__getitem__


@pytest.mark.parametrize(
    ("api", "keyboard", "top", "bottom"),
    [
        (24, False, 0, 0),
        (24, True, 0, 840),
        (34, False, 0, 0),
        (34, True, 0, 840),
        (35, False, 100, 60),
        (35, True, 100, 900),
    ],
)
def test_only_what_covers_the_content_is_kept_clear(api, keyboard, top, bottom):
    assert AndroidInsets(android(api, keyboard))() == Insets(top=top, bottom=bottom)


@pytest.mark.parametrize("keyboard", [300, 470], ids=["upright", "as little room as on its side"])
def test_the_field_and_the_main_action_stay_over_the_keyboard(window, settle, keyboard):
    from mobile_app.kivy_app.frame import Frame
    from mobile_app.kivy_app.widgets.buttons import PrimaryButton
    from mobile_app.kivy_app.widgets.fields import TextField
    from mobile_app.kivy_app.widgets.page import Page
    from mobile_app.kivy_app.widgets.richtext import Text

    screen, field, button = Page("Title"), TextField(), PrimaryButton("Check")
    screen.add(Text("word " * 150), field, Text("word " * 150))
    screen.set_actions(button)
    window.add_widget(frame := Frame())
    frame.hold(screen)
    settle()
    field.input.focus = True
    settle()
    frame.keep_clear_of(Insets(top=24, bottom=keyboard))
    settle()
    foot = field.to_window(*field.pos)[1]
    assert keyboard <= button.y < button.top <= foot < foot + field.height <= screen.scroll.top <= 640 - 24
