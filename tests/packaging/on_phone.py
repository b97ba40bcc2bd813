"""Run by a bare interpreter in the installed app's folder. Prints what it saw, since a phone ignores `assert`."""

import importlib
import json
import os
import runpy
import sys
from pathlib import Path


def first_frame():
    """Starts the app as a phone does, but off screen, and closes it once it has drawn."""
    from mobile_app.kivy_app import display

    colours, open_window = [], display.open_window

    def drawn(window):
        from kivy.app import App
        from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels

        if (app := App.get_running_app()) and app.root and not colours:
            colours.append(len(set(memoryview(glReadPixels(0, 0, *window.size, GL_RGBA, GL_UNSIGNED_BYTE)).cast("I"))))
            app.stop()

    def off_screen(**options):
        window = open_window(**options | {"offscreen": True})
        window.bind(on_flip=drawn)
        return window

    display.open_window, display.has_display = off_screen, lambda: True
    runpy.run_path("main.pyc", run_name="__main__")
    return colours[0]


def quiz(address, username, password):
    """For each question, the chance that it was chosen at, and the chance after each layer."""
    import numpy as np

    from irt.arrays import sigmoid
    from mobile_app.device.background import finish
    from mobile_app.device.folder import Device
    from mobile_app.device.study import DeviceStudy
    from mobile_app.device.sync import sync
    from notions.learner.brief import Brief

    profile = finish(Device(Path.home() / "phone").sign_in(address, username, password))
    profile.want("sums")
    finish(sync(profile))
    study, asked = DeviceStudy(profile, "sums"), []
    sitting = study.start(Brief.of_chapter("adding"))
    for correct in (True, False, True, True, False):
        pick = sitting.next_pick()
        layers = study.release.tracer.layers(
            sitting.learner.state, np.zeros(1, int), np.array([pick.place]), sitting.last_time
        )
        asked.append({"chosen": pick.chance} | {name: float(sigmoid(each)[0]) for name, each in layers.items()})
        question = study.release.question(pick.place)
        picked = next(choice for choice in question.choices if choice.correct == correct)
        sitting = study.answer(sitting, question, (picked.id,), seconds=5)
    study.close(sitting)
    finish(sync(profile))
    return asked


def in_french(message):
    from notions import language

    language.use_language("fr")
    return language._(message)


if __name__ == "__main__":
    orders = json.load(sys.stdin)
    sys.path = [".", *sys.path, orders["libraries"]]
    seen = {"colours": first_frame(), "asked": quiz(*orders["sign_in"]), "french": in_french(orders["message"])}
    for module in orders["modules"]:
        importlib.import_module(module)
    files = {vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")}
    print(json.dumps(seen | {"files": [os.fspath(file) for file in files if file]}))
