"""Plays a student's app on one event loop, as a browser would, in a process that can start no thread."""

import asyncio
import random
import sys
import threading
from pathlib import Path

from mobile_app.device.app import Host, StudentApp
from mobile_app.device.http import HttpTransport
from mobile_app.screens.commands import SignIn, StartQuiz
from mobile_app.screens.places import ToCourse, ToResult
from mobile_app.screens.studying.quiz import posed
from mobile_app.web.browser import EventLoop
from notions.authoring.responses import respond
from notions.learner.brief import Purpose


class Yielding(HttpTransport):
    """Like a browser's, it gives way to the screens at each request."""

    async def fetch(self, request, receive):
        await asyncio.sleep(0.001)
        return await super().fetch(request, receive)


async def play(folder, address, username, password):
    async def until(condition):
        async with asyncio.timeout(30):
            while not condition():
                assert not app.screen().problem, app.screen().problem
                await asyncio.sleep(0.001)

    app = StudentApp(Host(Path(folder), EventLoop(), asyncio.get_running_loop().call_soon, connect=Yielding))
    app.act(SignIn(), {"address": [address], "username": [username], "password": [password]})
    await until(lambda: app.visit and app.visit.profile.offers)
    app.act(ToCourse("sums"))
    await until(lambda: "sums" in app.visit.prepared)
    app.act(StartQuiz(Purpose.CHAPTER, "adding"))
    study = app.visit.study()
    for correct in (True, False, True, True, False):
        sitting, check = study.resume(), app.screen().main.action
        response = respond(sitting.question, correct, random.Random(0))
        app.act(check, posed(study, sitting, sitting.question).entry(check.question, response))
        app.act(app.screen().main.action)
        await asyncio.sleep(0)
    assert isinstance(app.history.top.place, ToResult)
    await until(lambda: not app.visit.profile.store.unsent_answers())
    app.stop()


if __name__ == "__main__":
    del threading.Thread.start
    asyncio.run(play(*sys.argv[1:]))
    assert "kivy" not in sys.modules
