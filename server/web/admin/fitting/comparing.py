"""One refit's findings, in an admin's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy, pgettext

from irt.strategy import Strategy
from server.fitting.left_out import left_out_of
from server.releases.models import Candidate
from server.web.admin.fitting.tables import Column, RichCell, Table
from server.web.shared.charts import Axis, Plot

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Plain = Mapping[str, Any]

_MANY_CHANGE = 0.25  # of the students
_FEW_JUDGES = 20
_ROLES: dict[str, tuple["StrOrPromise", "StrOrPromise"]] = {
    "candidate": (gettext_lazy("New models"), ""),
    "live": (gettext_lazy("Earlier models"), gettext_lazy("What phones had at the time")),
    "baseline": (gettext_lazy("Baseline"), gettext_lazy("Each question’s average, whoever answers")),
    "layer": (gettext_lazy("New, at another depth"), ""),
}
_MODELS = {
    "3pl": gettext_lazy("Question difficulties alone (3PL)"),
    "pbbow": gettext_lazy("Difficulties and links between questions (PB-BoW)"),
    "history": gettext_lazy("Difficulties, links, practice and forgetting"),
}
_IMPOSSIBLE = {
    "too_fast": gettext_lazy("More answers than time allows"),
    "too_wrong": gettext_lazy("Far fewer right than blind guessing gives"),
}
_MEASURES = {
    "log_loss": Column(gettext_lazy("Error (log loss)"), ".4f"),
    "accuracy": Column(gettext_lazy("Called right"), ".1%"),
    "auc": Column(gettext_lazy("Ranking (AUC)"), ".3f"),
    "calibration_error": Column(gettext_lazy("Chances off by"), ".1%"),
}


@dataclass(frozen=True)
class Change:
    """How many students' last quiz would have ended in another strategy."""

    students: int
    harder: int
    easier: int

    @property
    def changed(self) -> int:
        return self.harder + self.easier

    @property
    def is_large(self) -> bool:
        return self.changed > _MANY_CHANGE * self.students


def findings(candidate: Candidate) -> dict[str, Any]:
    preview, report = candidate.preview, candidate.report
    scores = {each["role"]: each["scores"] for each in preview["contenders"]}
    plot = Plot(
        Axis(gettext("Predicted chance"), 0, 1, ".0%"), Axis(gettext("Answered right"), 0, 1, ".0%"), height=380
    )
    return {
        "new": scores["candidate"],
        "old": scores["live"],
        "error_saved": 100 * report["scores"]["gain"] / scores["live"]["log_loss"],
        "luck": 100 * report["scores"]["gain_error"] / scores["live"]["log_loss"],
        "within_luck": abs(report["scores"]["gain"]) < 2 * report["scores"]["gain_error"],
        "under_baseline": scores["candidate"]["log_loss"] > scores["baseline"]["log_loss"],
        "few_judges": report["held_out_students"] < _FEW_JUDGES,
        "change": _change(preview["shift"]["moves"]),
        "plot": plot,
        "diagonal": plot.line([(0, 0), (1, 1)]),
        "curves": {name: _curve(plot, preview[f"{name}_bands"]) for name in ("live", "candidate")},
    }


def tables(candidate: Candidate) -> dict[str, Table]:
    if not (preview := candidate.preview):
        return {}
    main, layers = ([c for c in preview["contenders"] if (c["role"] == "layer") == deep] for deep in (False, True))
    return {
        "scores": ranking(gettext("Held-out scores"), main),
        "layers": ranking(gettext("Scores of the depths that were not chosen"), layers, marked=False),
        "calibration": _calibration(preview),
        "moved": _moved(candidate.course.slug, preview["moved"]),
        "strategies": _strategies(preview["shift"]["moves"]),
    }


def left_out(candidate: Candidate) -> Table:
    rows = [[who.name, who.username, str(_IMPOSSIBLE[why])] for who, why in left_out_of(candidate)]
    columns = [Column(gettext("Student")), Column(gettext("Username")), Column(gettext("Why"))]
    return Table(gettext("Students who were left out"), columns, rows)


def ranking(title: str, contenders: Sequence[Plain], *, marked: bool = True) -> Table:
    """Any number of models, best first."""
    rows = []
    for place, each in enumerate(sorted(contenders, key=lambda each: each["scores"]["log_loss"])):
        name, note = _ROLES.get(each["role"], (each["model"], ""))
        best = gettext("Lowest error") if marked and place == 0 else ""
        label = RichCell(str(name), note=str(_MODELS.get(each["model"], note)), tag=best)
        rows.append([label, *(each["scores"][measure] for measure in _MEASURES)])
    return Table(title, [Column(gettext("Model")), *_MEASURES.values()], rows)


def strategy_in_words(strategy: Strategy) -> str:
    return {
        Strategy.REVISION: pgettext("strategy", "revision"),
        Strategy.CONTINUATION: pgettext("strategy", "continuation"),
        Strategy.DEEPENING: pgettext("strategy", "deepening"),
    }[strategy]


def _change(moves: Mapping[str, int]) -> Change:
    order = list(Strategy)
    steps = [(order.index(now) - order.index(was), moves.get(f"{was}/{now}", 0)) for was in order for now in order]
    return Change(sum(moves.values()), sum(n for by, n in steps if by > 0), sum(n for by, n in steps if by < 0))


def _curve(plot: Plot, bands: Sequence[Plain]) -> dict[str, Any]:
    points = [(band["predicted"], band["observed"]) for band in bands]
    return {"line": plot.line(points), "dots": [(plot.x(across), plot.y(up)) for across, up in points]}


def _calibration(preview: Plain) -> Table:
    columns = [
        Column(gettext("Model")),
        Column(gettext("Predicted"), ".0%"),
        Column(gettext("Answered right"), ".0%"),
        Column(gettext("Answers"), ","),
    ]
    rows = [
        [str(_ROLES[role][0]), band["predicted"], band["observed"], band["answers"]]
        for role in ("candidate", "live")
        for band in preview[f"{role}_bands"]
    ]
    return Table(gettext("Calibration"), columns, rows)


def _moved(course: str, moves: Sequence[Plain]) -> Table:
    page = reverse("studio:question_quality", args=[course])
    columns = [
        Column(gettext("Question")),
        Column(pgettext("models", "Earlier"), ".0%"),
        Column(pgettext("models", "New"), ".0%"),
        Column(gettext("Now seen as")),
    ]
    rows = [
        [
            RichCell(
                move["question"],
                f"{page}?{urlencode({'question': move['question']})}",
                move["chapter"],
                text=move["text"],
            ),
            move["old"],
            move["new"],
            pgettext("question", "easier") if move["new"] > move["old"] else pgettext("question", "harder"),
            move["students"],
        ]
        for move in moves
    ]
    return Table(gettext("Questions that moved most"), [*columns, Column(gettext("Students"), ",")], rows)


def _strategies(moves: Mapping[str, int]) -> Table:
    columns = [
        Column(gettext("With the earlier models")),
        *(Column(gettext("New: %(strategy)s") % {"strategy": strategy_in_words(now)}, ",") for now in Strategy),
    ]
    rows = [
        [strategy_in_words(was).capitalize(), *(moves.get(f"{was}/{now}", 0) for now in Strategy)] for was in Strategy
    ]
    return Table(gettext("Students by strategy"), columns, rows)
