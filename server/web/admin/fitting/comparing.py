"""One refit's findings, in an admin's words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from irt.strategy import Strategy
from server.releases.models import Candidate
from server.web.admin.fitting.tables import Column, RichCell, Table
from server.web.shared.charts import Axis, Plot

Plain = Mapping[str, Any]

_MANY_CHANGE = 0.25  # of the students
_FEW_JUDGES = 20
_ROLES = {
    "candidate": ("New models", ""),
    "live": ("Live models", "What phones had at the time"),
    "baseline": ("Baseline", "Each question’s average, whoever answers"),
    "layer": ("New, at another depth", ""),
}
_MODELS = {
    "3pl": "Question difficulties alone (3PL)",
    "pbbow": "Difficulties and links between questions (PB-BoW)",
    "history": "Difficulties, links, practice and forgetting",
}
_MEASURES = {
    "log_loss": Column("Error (log loss)", ".4f"),
    "accuracy": Column("Called right", ".1%"),
    "auc": Column("Ranking (AUC)", ".3f"),
    "calibration_error": Column("Chances off by", ".1%"),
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
    plot = Plot(Axis("Predicted chance", 0, 1, ".0%"), Axis("Answered right", 0, 1, ".0%"), height=380)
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
        "scores": ranking("Held-out scores", main),
        "layers": ranking("Scores of the depths that were not chosen", layers, marked=False),
        "calibration": _calibration(preview),
        "moved": _moved(candidate.course.slug, preview["moved"]),
        "strategies": _strategies(preview["shift"]["moves"]),
    }


def ranking(title: str, contenders: Sequence[Plain], *, marked: bool = True) -> Table:
    """Any number of models, best first."""
    rows = []
    for place, each in enumerate(sorted(contenders, key=lambda each: each["scores"]["log_loss"])):
        name, note = _ROLES.get(each["role"], (each["model"], ""))
        best = "Lowest error" if marked and place == 0 else ""
        label = RichCell(name, note=_MODELS.get(each["model"], note), tag=best)
        rows.append([label, *(each["scores"][measure] for measure in _MEASURES)])
    return Table(title, [Column("Model"), *_MEASURES.values()], rows)


def _change(moves: Mapping[str, int]) -> Change:
    order = list(Strategy)
    steps = [(order.index(now) - order.index(was), moves.get(f"{was}/{now}", 0)) for was in order for now in order]
    return Change(sum(moves.values()), sum(n for by, n in steps if by > 0), sum(n for by, n in steps if by < 0))


def _curve(plot: Plot, bands: Sequence[Plain]) -> dict[str, Any]:
    points = [(band["predicted"], band["observed"]) for band in bands]
    return {"line": plot.line(points), "dots": [(plot.x(across), plot.y(up)) for across, up in points]}


def _calibration(preview: Plain) -> Table:
    columns = [Column("Model"), Column("Predicted", ".0%"), Column("Answered right", ".0%"), Column("Answers", ",")]
    rows = [
        [_ROLES[role][0], band["predicted"], band["observed"], band["answers"]]
        for role in ("candidate", "live")
        for band in preview[f"{role}_bands"]
    ]
    return Table("Calibration", columns, rows)


def _moved(course: str, moves: Sequence[Plain]) -> Table:
    page = reverse("studio:question_quality", args=[course])
    columns = [Column("Question"), Column("Live", ".0%"), Column("New", ".0%"), Column("Now seen as")]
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
            "easier" if move["new"] > move["old"] else "harder",
            move["students"],
        ]
        for move in moves
    ]
    return Table("Questions that moved most", [*columns, Column("Students", ",")], rows)


def _strategies(moves: Mapping[str, int]) -> Table:
    columns = [Column("With the live models"), *(Column(f"New: {now}", ",") for now in Strategy)]
    rows = [[was.capitalize(), *(moves.get(f"{was}/{now}", 0) for now in Strategy)] for was in Strategy]
    return Table("Students by strategy", columns, rows)
