"""The class 7A as a course of an LMS on loopback, with a chapter that has a column in its gradebook."""

import time

import pytest

from notions.learner.mastery import chapter_mastery, shown_percent
from notions.learner.records import from_plain, new_id
from notions.learner.state import Learner
from server.accounts.models import Role
from server.integrations.lms.keys import _new_pair, registration_of
from server.integrations.lms.models import Context, Platform, ToolKey
from server.integrations.lms.people import account_for, seat
from server.traces.learners import live
from tests import platform
from tests.platform_services import Services


@pytest.fixture(scope="session")
def key_pair():
    """Made once, as it is slow."""
    return _new_pair()


@pytest.fixture
def lms(sums, key_pair):
    ToolKey.objects.create(pk=1, **key_pair)
    with platform.Platform() as site:
        registered = Platform.objects.create(**site.details, deployments=[site.deployment])
        services = Services(site, {"keys": registration_of(registered).get_jwks()})
        services.context = Context.objects.create(
            platform=registered, key="maths-7", title="Maths 7", school_class=sums.classes.get()
        )
        services.link = services.context.links.create(
            key="link-1", course=sums, chapter="adding", line_item=services.line_item()
        )
        yield services


@pytest.fixture
def enter(lms):
    """Call it for the account of someone who has launched."""

    def launched(subject, role=Role.STUDENT):
        seat(lms.context.school_class, user := account_for(lms.context.platform, subject, role, subject.title()))
        return user

    return launched


@pytest.fixture
def later(monkeypatch):
    """Call it to put the clock forward by some seconds."""

    def move(seconds):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + seconds)

    return move


@pytest.fixture
def quiz(answer):
    """Call it with a 1 for each right answer and a 0 for each wrong one, for the records of a finished sitting."""

    def build(verdicts, ago=60, chapter="adding", end=None, **fields):
        fields |= {"sitting": new_id(), "time": time.time() - ago}
        answers = [
            answer(f"{chapter}-{n}", "right" if verdict == "1" else "wrong", position=n, **fields)
            for n, verdict in enumerate(verdicts)
        ]
        score = {"right": verdicts.count("1"), "asked": len(verdicts), "chapter": chapter}
        return [*answers, {"kind": "sitting_end", "id": new_id(), "course": "sums"} | score | fields | (end or {})]

    return build


@pytest.fixture
def grade(sums, quiz):
    """Call it with the verdicts of some quizzes on Adding, for the mastery that they leave a student of grade 7."""

    def after(*quizzes):
        records = from_plain([each for verdicts in quizzes for each in quiz(verdicts)])
        learner = Learner.new(live(sums), 7).after(records)
        return shown_percent(chapter_mastery(learner, ["adding"], learner.latest)["adding"].level), 100

    return after
