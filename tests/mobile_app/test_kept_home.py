"""The home that an app draws before its engine has loaded."""

from types import SimpleNamespace

from mobile_app.device.kept_home import kept_home
from mobile_app.device.visit import Visit
from mobile_app.screens.commands import Follow, StartQuiz
from mobile_app.screens.connection import Connection
from tests.mobile_app.holding import install, student
from tests.mobile_app.playing import take_quiz


def test_it_outlasts_a_look_at_the_suggested_chapter_but_not_the_start_of_a_quiz(tmp_path):
    install(profile := student(tmp_path, ""))
    profile.store.set("grade", 7)
    visit = Visit(profile, SimpleNamespace(connection=Connection(), soon=lambda: None), lambda *_: None)
    take_quiz(visit.study(), "doubling", [True] * 5)
    visit.prepare()
    follow = kept_home(profile.store, "sums").main.action
    assert isinstance(follow, Follow)
    chapter = visit.perform(follow, {}).chapter
    assert kept_home(profile.store, "sums")
    visit.perform(StartQuiz("chapter", chapter), {})
    assert not kept_home(profile.store, "sums")
