"""One measurement of the real app in a fresh process, printed as JSON. benchmarks/phone.py runs it."""

import json
import os
import sys
import time
from pathlib import Path

from mobile_app.kivy_app.display import open_window

READING = 0.5  # seconds that a student spends on a screen, at the least


def finish(**figures: object) -> None:
    # From /proc, since Linux hands a parent's peak down to its child in ru_maxrss.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    print(json.dumps(figures | {"megabytes": peak * 1024 / 1e6}), flush=True)
    os._exit(0)


def empty_window(_: Path) -> None:
    window = open_window(offscreen=True)
    from kivy.app import App
    from kivy.graphics.opengl import glFinish

    window.bind(on_flip=lambda _: (glFinish(), finish(drawn=time.time())))
    App().run()


def cold_start(folder: Path) -> None:
    """When the home screen is drawn with its next step, and when the engine behind it has loaded."""
    window, moments = open_window(offscreen=True), {}
    from kivy.clock import Clock
    from kivy.graphics.opengl import glFinish

    from mobile_app.kivy_app.app import CinqApp

    def on_flip(_: object) -> None:
        if "drawn" not in moments and app.page.screen.main:
            glFinish()
            moments["drawn"] = time.time()

    def on_frame(_: object) -> None:
        if "drawn" in moments and app.student.visit and app.student.visit.prepared:
            finish(**moments, loaded=time.time())

    app = CinqApp(folder)
    window.bind(on_flip=on_flip)
    Clock.schedule_interval(on_frame, 0)
    app.run()


def taps(folder: Path, quizzes: str, flushed: str = "") -> None:
    """Off screen a flip flushes nothing, so Mesa keeps frame after frame until they fill its scene buffer."""
    os.environ["KCFG_GRAPHICS_MAXFPS"] = "0"  # so that no frame sleeps
    window = open_window(offscreen=True)
    import random

    from kivy.base import EventLoop
    from kivy.graphics.opengl import glFinish

    from mobile_app.kivy_app.app import CinqApp
    from mobile_app.kivy_app.driving.finger import Finger
    from mobile_app.screens.places import Back, ToHome
    from notions.authoring.responses import respond

    if flushed:
        window.bind(on_flip=lambda _: glFinish())

    def timed_tap(words: str) -> float:
        button = finger.find(words)
        time.sleep(READING)
        finger.settle()
        glFinish()
        began = time.perf_counter()
        finger.touch(button.to_window(*button.center))
        EventLoop.idle()
        while window.canvas.needs_redraw:
            EventLoop.idle()
        glFinish()
        return time.perf_counter() - began

    finger, rng, to_question, to_result = Finger(CinqApp(folder)), random.Random(0), [], []
    for _ in range(int(quizzes)):
        finger.wait_for_the_engine()
        for _step in range(3):  # home may lead to a quiz by way of a chapter or its lesson
            if "Question 1 of 5" not in finger.words():
                finger.tap(finger.app.page.screen.main.label)
        for position in range(5):
            finger.give(respond(finger.sitting.question, rng.random() < 0.6, rng))
            finger.tap("Check")
            if position < 4:
                to_question.append(timed_tap("Next question"))
                finger.find(f"Question {position + 2} of 5")
        to_result.append(timed_tap("See my result"))
        finger.app.act(ToHome())
    for screen in ("Chapters", "Map", "Progress"):
        finger.tap(screen)
        finger.app.act(Back())
    finish(to_question=to_question, to_result=to_result)


if __name__ == "__main__":
    {"empty": empty_window, "start": cold_start, "taps": taps}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
