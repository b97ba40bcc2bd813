"""Links that Android hands to the app. Elsewhere there are none, and nothing of Android's is imported."""

from collections.abc import Callable
from typing import Any

from kivy.utils import platform


def watch_links(on_link: Callable[[str], object]) -> None:
    """Calls back with the link that opened the app, then with each later one, perhaps on another thread."""
    if platform != "android":
        return
    from android import activity
    from jnius import autoclass

    def take(intent: Any) -> None:
        if link := intent.getDataString():
            intent.setData(None)  # or it would be offered again if the app restarted in this activity
            on_link(link)

    activity.bind(on_new_intent=take)
    take(autoclass("org.kivy.android.PythonActivity").mActivity.getIntent())
