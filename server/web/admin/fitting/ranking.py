"""The deep models of one refit, beside the phone's tracer."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext, gettext_lazy, pgettext

from irt import deep
from server.fitting import ranking
from server.infra.jobs.queue import worker_is_running
from server.releases import deep_models
from server.releases.deep_models import is_clear
from server.releases.models import Candidate, Entrant
from server.web.admin.fitting.tables import Column, RichCell, Table

ORDERS = {"score": gettext_lazy("Error"), "size": gettext_lazy("Size"), "time": gettext_lazy("Time")}
_KINDS = {
    "phone": gettext_lazy("The phone’s tracer: the better of the new and the earlier models"),
    "question-mean": gettext_lazy("Each question’s average"),
    "3pl": gettext_lazy("Question difficulties alone"),
    "pbbow": gettext_lazy("Difficulties and links between questions"),
    "pbbow-paper": gettext_lazy("Links between questions, as first published"),
    "dina": gettext_lazy("Each notion known or not"),
    "deep-irt": gettext_lazy("Deep: a memory network"),
    "forgetting": gettext_lazy("Deep: learning and forgetting"),
    "neural-cd": gettext_lazy("Deep: diagnosis by notion"),
}
_COLUMNS = [
    Column(gettext_lazy("Model")),
    Column(gettext_lazy("Error"), ".4f"),
    Column("AUC", ".3f"),
    Column(gettext_lazy("Versus phone")),
    Column(gettext_lazy("Size (kB)"), ",.1f"),
    Column(gettext_lazy("Time (s)"), ",.1f"),
]


@dataclass(frozen=True)
class Standings:
    candidate: Candidate
    order: str = "score"
    orders = ORDERS

    @cached_property
    def entrants(self) -> list[Entrant]:
        return list(self.candidate.entrants.defer("weights").select_related("job__task").order_by("pk"))

    @cached_property
    def unscored(self) -> list[Entrant]:
        return [each for each in self.entrants if each.state != Entrant.State.SCORED]

    @cached_property
    def busy(self) -> bool:
        return any(each.state == Entrant.State.WAITING for each in self.entrants)

    @property
    def lacks_worker(self) -> bool:
        return self.busy and not worker_is_running()

    @property
    def can_ask(self) -> bool:
        settled = {each.model for each in self.entrants if each.state != Entrant.State.FAILED}
        return not settled.issuperset(ranking.installed()) and not self.busy and ranking.may_rank(self.candidate)

    @cached_property
    def in_use(self) -> Entrant | None:
        chosen = deep_models.choice(self.candidate.course)
        return chosen if chosen in self.entrants else None

    @property
    def has_kept(self) -> bool:
        return any(each.digest for each in self.entrants)

    @property
    def deep_is_installed(self) -> bool:
        return deep.INSTALLED

    @cached_property
    def table(self) -> Table:
        scored = [each for each in self.entrants if each.state == Entrant.State.SCORED]
        return Table(gettext("Every model"), _COLUMNS, [self._row(each) for each in sorted(scored, key=self._place)])

    def _place(self, entrant: Entrant) -> tuple[bool, float]:
        value = {"score": (entrant.scores or {}).get("log_loss"), "size": entrant.size, "time": entrant.seconds}
        return value[self.order] is None, value[self.order] or 0

    def _row(self, entrant: Entrant) -> list[object]:
        tag, scores = gettext("Used for early warning") * (entrant == self.in_use), entrant.scores or {}
        label = RichCell(entrant.model, note=str(_KINDS.get(entrant.model, "")), tag=tag)
        return [
            label,
            scores["log_loss"],
            scores["auc"],
            _verdict(entrant),
            (entrant.size or 0) / 1000,
            entrant.seconds,
        ]


def _verdict(entrant: Entrant) -> str | None:
    if entrant.model == ranking.PHONE:
        return None
    gain, error = entrant.gain or 0.0, entrant.gain_error or 0.0
    if is_clear(gain, error):
        return pgettext("model", "better")
    return pgettext("model", "worse") if is_clear(-gain, error) else gettext("within luck")
