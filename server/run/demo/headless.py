"""Plays the whole loop once, with the real app against a real server, and checks each step."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from notions.errors import Refused
from server.accounts.people import find_user
from server.courses.drafts import find_course
from server.fitting.refitting import refit
from server.infra.launching import module_command
from server.releases.publishing import publish
from server.run.demo.school import COURSE, DemoAccount
from server.run.demo.server_process import ServerProcess
from server.run.demo.web_tour import WebTour
from server.traces.learners import live

_FIRST_CHAPTER, _SECOND_CHAPTER = "Straight-line graphs", "Powers and roots"
_ANSWERS = [True, True, False, True, True]
_NOTICEABLE = 0.001  # a change in the chance of a right answer


@dataclass(frozen=True)
class Checkpoint:
    step: str
    figures: str


class _Phone:
    """The app runs in a process of its own, as it would on a phone."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin
        assert process.stdout
        self._orders, self._reports = process.stdin, process.stdout

    def __call__(self, order: str, **details: object) -> Any:
        print(json.dumps({"do": order, **details}), file=self._orders, flush=True)
        report = self._reports.readline()
        _expect(bool(report), f"the app stopped during “{order}”")
        return json.loads(report)


def play(folder: Path, server: ServerProcess, student: DemoAccount) -> Iterator[Checkpoint]:
    command = module_command("mobile_app.kivy_app.driving.tour", folder, COURSE)
    with ExitStack() as stack:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        phone = _Phone(stack.enter_context(process))
        web = stack.enter_context(closing(WebTour(folder, server.address))) if WebTour.can_run() else None
        first = phone("download", address=server.address, username=student.username, password=student.password)
        _expect(not first["networks"], "the first release already has a fitted model")
        yield Checkpoint(
            "download",
            f"release {first['release']}: {first['chapters']} chapters, {len(first['difficulties'])} questions",
        )
        yield from _offline(phone, server, student)
        if web:
            yield from _offline_in_a_browser(web, server)
        yield from _refit_and_push(phone, first)
        if web:
            yield _new_models_in_a_browser(web)


def _offline(phone: _Phone, server: ServerProcess, student: DemoAccount) -> Iterator[Checkpoint]:
    stored = find_user(student.username).records.filter(kind="answer")
    server.stop()
    _expect(not server.answers(), "the server still answers")
    yield Checkpoint("server stopped", f"nothing answers at {server.address}")

    quiz = phone("quiz", chapter=_FIRST_CHAPTER, right=_ANSWERS, restart_after=2)
    _expect(quiz["right"] == sum(_ANSWERS), "the quiz was marked wrongly")
    _expect(quiz["unsent"] == len(_ANSWERS) and not stored.exists(), "the answers are not waiting on the phone")
    yield Checkpoint(
        "quiz by touch",
        f"{quiz['right']} of {len(_ANSWERS)} right, with a restart of the app on the way; {quiz['unsent']} unsent",
    )

    offered = [*quiz["chapters"], quiz["essential"]]
    _expect(
        len(offered) == 4 and all(title in quiz["screen"] for title in offered), "the result screen lacks a suggestion"
    )
    yield Checkpoint(
        "recommendation", f"{quiz['strategy']}: {'; '.join(quiz['chapters'])}. Essential: {quiz['essential']}"
    )

    server.start()
    yield Checkpoint("server back", server.address)

    unsent = phone("await_sync")["unsent"]
    verdicts = list(stored.order_by("number").values_list("correct", flat=True))
    _expect(not unsent and verdicts == _ANSWERS, f"the server holds the verdicts {verdicts}")
    yield Checkpoint(
        "sync", f"{len(verdicts)} answers stored and graded again, {sum(map(bool, verdicts))} right; {unsent} unsent"
    )


def _offline_in_a_browser(web: WebTour, server: ServerProcess) -> Iterator[Checkpoint]:
    web.install()
    server.stop()
    web.restart()
    given, advice = web.quiz(_FIRST_CHAPTER)
    verdicts = [each.correct for each in given]
    yield Checkpoint(
        "web app offline", f"server stopped, Chromium restarted: {sum(verdicts)} of {len(given)} right, then “{advice}”"
    )
    server.start()
    stored = [each.correct for each in web.sent()]
    _expect(stored == verdicts, f"the browser showed the verdicts {verdicts}, and the server holds {stored}")
    yield Checkpoint("web app sync", f"{len(stored)} answers stored and graded again")


def _new_models_in_a_browser(web: WebTour) -> Checkpoint:
    release = live(find_course(COURSE))
    assert release
    web.await_release(release)
    given, _advice = web.quiz(_SECOND_CHAPTER)
    answers = web.sent()[-len(given) :]
    _expect({each.release for each in answers} == {release.id}, "the browser did not take the new release")
    asked = [each.question for each in answers]
    _expect(asked == web.asked_here(_SECOND_CHAPTER, answers), "the browser did not choose by the new models")
    return Checkpoint(
        "web app models", f"with the new ONNX files it chose the {len(asked)} questions that CPython does"
    )


def _refit_and_push(phone: _Phone, first: Any) -> Iterator[Checkpoint]:
    course = find_course(COURSE)
    report = refit(course, seed=0, progress=lambda _: None)
    if not (report.scores and report.scores.better and "pbbow" in report.scores.layers):
        raise Refused(f"The demo failed: the refit's outcome is {report.outcome}.")
    rows = {"live": report.scores.live, **report.scores.layers}
    losses = ", ".join(f"{name} {scores.log_loss:.4f}" for name, scores in rows.items())
    yield Checkpoint("refit", f"{report.answers:,} answers, simulated but for those above; held-out log loss: {losses}")

    pushed = publish(course, models=True)
    _expect(pushed.new_models and not pushed.new_content, "the push did not carry the models alone")
    yield Checkpoint("push", f"release {pushed.release}")

    second = phone("await_release", digest=pushed.digest)
    fitted = course.fits.get().load().parameters
    held = second["difficulties"]
    moved = sum(held[item] != old for item, old in first["difficulties"].items())
    measured = {item: b for item, b, count in zip(fitted.items, fitted.b, fitted.answered, strict=True) if count}
    _expect(moved > 0 and measured.items() <= held.items(), "the app does not hold the fitted parameters")
    yield Checkpoint(
        "new parameters", f"the app took release {second['release']} by itself: {moved} difficulties changed"
    )

    asked = phone("quiz", chapter=_SECOND_CHAPTER, right=_ANSWERS)["asked"]
    shifts = [abs(each["layers"]["pbbow"] - each["layers"]["3pl"]) for each in asked]
    from_the_top = all(abs(each["chosen_at"] - [*each["layers"].values()][-1]) < 1e-5 for each in asked)
    _expect(from_the_top and max(shifts) > _NOTICEABLE, "PB-BoW took no part in choosing the questions")
    chances = ", ".join(f"{each['layers']['3pl']:.2f}→{each['layers']['pbbow']:.2f}" for each in asked)
    yield Checkpoint(
        "PB-BoW chooses",
        f"a {second['networks']['pbbow'] / 1000:.0f} kB ONNX file moved the chosen questions' chances: {chances}",
    )


def _expect(holds: bool, fault: str) -> None:
    if not holds:
        raise Refused(f"The demo failed: {fault}.")
