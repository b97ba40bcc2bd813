"""One student's answers in other tools, as a tutor reads them."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from notions.course.outline import Outline
from notions.learner.outside import bearings_of
from notions.learner.records import OutsideAnswer
from server.traces.models import Records


class Listed(NamedTuple):
    answer: OutsideAnswer
    topic: str  # its title


@dataclass(frozen=True)
class OutsideReport:
    answers: list[Listed]  # those that count, the latest first
    sources: dict[str, list[str]]  # by notion


def outside_report(rows: Records, outline: Outline) -> OutsideReport:
    own = rows.filter(kind=OutsideAnswer.kind).order_by("-time", "-number").read()
    answers, sources = [], defaultdict[str, set[str]](set)
    for answer, bearing in bearings_of((each for each in own if isinstance(each, OutsideAnswer)), outline).items():
        answers.append(Listed(answer, outline.notion_titles.get(answer.notion) or outline.title_of(bearing.chapter)))
        for notion in bearing.notions:
            sources[notion].add(answer.source)
    return OutsideReport(answers, {notion: sorted(names) for notion, names in sources.items()})
