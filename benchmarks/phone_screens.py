"""How long each screen takes from its tap until it is drawn, in a fresh process. benchmarks/phone.py runs it.

It counts the CPU time of the screen's thread. The student needs a history, a goal and some tasks.
A screen counts at its first opening, but without its imports.
"""

import json
import os
import pkgutil
import random
import sys
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from phone_probe import READING

from mobile_app.kivy_app.display import open_window
from mobile_app.screens.places import Back, ToChapters, ToHome, ToSettings, ToTasks

if TYPE_CHECKING:
    from mobile_app.kivy_app.driving.finger import Finger

Steps = Iterator[tuple[str, Callable[[], object]]]


def tapping(finger: "Finger", words: str) -> Callable[[], object]:
    """The tap's action, which is found before the clock starts."""
    widget = finger.find(words)
    while not hasattr(widget, "action"):
        widget = widget.parent
    action: Callable[[], object] = widget.action
    return action


def studying(finger: "Finger") -> Steps:
    from notions.authoring.responses import respond

    yield "chapters", tapping(finger, "Chapters")
    yield "search", lambda: finger.app.act(ToChapters(q="e"))
    yield "chapter", tapping(finger, "Grade ")
    yield "lesson", tapping(finger, "Lesson")
    finger.tap("Done")
    yield "first question", tapping(finger, "Start ")
    while True:
        finger.give(respond(finger.sitting.question, False, random.Random(0)))
        yield "feedback", tapping(finger, "Check")
        if "Show the answer" in finger.words():
            finger.tap("Show the answer")
        if finger.sitting.finished:
            break
        finger.tap("Next question")
    yield "result", tapping(finger, "See my result")


def looking_back(finger: "Finger") -> Steps:
    yield "progress", tapping(finger, "Progress")
    yield "an area's notions", tapping(finger, "Learning: ")
    yield "practice", tapping(finger, "%")
    yield "first question of practice", tapping(finger, "Start practising")
    finger.app.act(Back())
    finger.app.act(Back())
    yield "past sittings", tapping(finger, "See my past quizzes")
    yield "one past sitting", tapping(finger, "right")


def planning(finger: "Finger") -> Steps:
    yield "plan", tapping(finger, "My plan")
    finger.app.act(Back())
    yield "map", tapping(finger, "Map")
    yield "map around a chapter", tapping(finger, "Show what is next")


def reviewing(finger: "Finger") -> Steps:
    yield "first question of a review", tapping(finger, "Review ")


def testing(finger: "Finger") -> Steps:
    yield "before a test", tapping(finger, "Open the test")
    yield "first question of a test", tapping(finger, "Start the test")
    yield "next question of a test", tapping(finger, "Skip")
    finger.app.act(Back())
    finger.tap("Hand it in now")
    yield "a test's marks", tapping(finger, "Hand in")


def managing(finger: "Finger") -> Steps:
    yield "tasks", lambda: finger.app.act(ToTasks())
    yield "assignment", tapping(finger, "Week")
    yield "home", lambda: finger.app.act(ToHome())
    yield "settings", lambda: finger.app.act(ToSettings())
    yield "courses", tapping(finger, "My courses")
    yield "profiles", tapping(finger, "Switch student")


def main(folder: Path) -> None:
    os.environ["KCFG_GRAPHICS_MAXFPS"] = "0"  # so that no frame sleeps
    window = open_window(offscreen=True)
    from kivy.base import EventLoop
    from kivy.graphics.opengl import glFinish

    from mobile_app.kivy_app import widgets
    from mobile_app.kivy_app.app import CinqApp
    from mobile_app.kivy_app.driving.finger import Finger

    for module in pkgutil.iter_modules(widgets.__path__, f"{widgets.__name__}."):
        import_module(module.name)
    finger, seconds = Finger(CinqApp(folder)), dict[str, float]()
    for part in (studying, looking_back, planning, reviewing, testing, managing):
        finger.app.act(ToHome())
        finger.wait_for_the_engine()
        for name, step in part(finger):
            finger.settle()
            time.sleep(READING)
            finger.settle()
            began = time.thread_time()
            step()
            EventLoop.idle()
            while window.canvas.needs_redraw:
                EventLoop.idle()
            glFinish()
            seconds[name] = max(seconds.get(name, 0), time.thread_time() - began)
    print(json.dumps(seconds), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
