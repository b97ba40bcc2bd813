"""Works out one student's report card: mastery of the notions that they have begun, and their first answers."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from irt.arrays import Bools, Ints
from irt.bank import numbered
from irt.tracer import DAY
from notions.course.content import Notion
from notions.course.release import Release
from notions.learner.mastery import mastery
from notions.learner.state import Learner
from server.insights.reports.models import ReportCard
from server.traces.histories import Histories, History
from server.traces.learners import basis_of, keep, opened, replayed

# `notion` is a place in the outline's notions, and `question` one in the bank. A skip is not right.
NOTION = np.dtype([("notion", "<i4"), ("level", "<f8"), ("questions", "<i4")])
FIRST = np.dtype([("question", "<i4"), ("time", "<f8"), ("record", "<i8"), ("right", "?")])

KINDS = {"notions": NOTION, "firsts": FIRST}
_SHORTEST_LIFE = 600.0  # seconds: the history layer counts time no finer
_SHARE_OF_GAP = 0.25


@dataclass(frozen=True)
class Syllabus:
    """A release's notions, by their place."""

    notions: tuple[Notion, ...]
    places: dict[str, int]
    assessed: Bools
    grades: Ints  # the lowest in which each has a question


@lru_cache(maxsize=8)
def syllabus_of(release: Release) -> Syllabus:
    outline = release.outline
    lowest: dict[str, int] = {}
    for listing, grade in zip(outline.listings, outline.item_grades, strict=True):
        for notion in listing.notions:
            lowest[notion] = min(lowest.get(notion, grade), grade)
    ids = [notion.id for notion in outline.notions]
    assessed, grades = np.array([id in lowest for id in ids], bool), np.array([lowest.get(id, 0) for id in ids], int)
    return Syllabus(outline.notions, numbered(ids), assessed, grades)


def write_card(student: int, release: Release, grade: int | None, now: float, most: int | None = None) -> bool:
    """Stores the student's card. False if more than `most` records were left to replay: call it again."""
    replay = replayed(student, release, grade, most)
    if replay.reached is None:
        keep([card_of(replay.learner, replace(Histories(release).of(student), number=replay.number), now)])
    return replay.reached is None


def card_of(learner: Learner, history: History, now: float) -> ReportCard:
    release, last_answer = (
        learner.release,
        max([learner.outside.latest, *(last.time for last in learner.tries.values())]),
    )
    return ReportCard(
        student_id=history.student,
        course=history.course,
        release=release.id,
        basis=basis_of(release, learner.grade),
        number=history.number,
        made=now,
        good_until=now + _life(release, now - last_answer),
        last_answer=last_answer or None,
        notions=_begun(learner, now).tobytes(),
        firsts=_first_answers(history, release).tobytes(),
    )


def moved(data: bytes, part: str, then: Release, now: Release) -> bytes:
    """An earlier release's "notions" or "firsts", in the places of a later one. What has left the course is dropped."""
    entries = np.frombuffer(data, KINDS[part]).copy()
    places = entries["notion" if part == "notions" else "question"]
    places[:] = _places_now(part, then, now)[places]
    return entries[places >= 0].tobytes()


@lru_cache(maxsize=16)
def _places_now(part: str, then: Release, now: Release) -> Ints:
    old, new = (syllabus_of(each).places if part == "notions" else each.outline.bank.index for each in (then, now))
    return np.array([new.get(name, -1) for name in old], int)


def read_out(card: ReportCard) -> list[dict[str, object]]:
    """For a student's export, whether or not it is up to date."""
    notions = opened(card.course, card.release).outline.notions
    whose = {"course": card.course, "worked_out": datetime.fromtimestamp(card.made, UTC)}
    return [
        whose | {"notion": notions[place].title, "level": level, "questions": questions}
        for place, level, questions in np.frombuffer(card.notions, NOTION).tolist()
    ]


def _life(release: Release, since_last_answer: float) -> float:
    """Seconds for which a card stays valid: less soon after an answer, when the history layer moves fastest."""
    if "history" not in release.manifest.networks:
        return DAY
    return min(max(_SHARE_OF_GAP * since_last_answer, _SHORTEST_LIFE), DAY)


def _begun(learner: Learner, now: float) -> np.ndarray:
    places = syllabus_of(learner.release).places
    known = mastery(learner, sorted(learner.notions_tried() & places.keys(), key=places.__getitem__), now)
    return np.array([(places[id], each.level, each.questions) for id, each in known.items() if each.questions], NOTION)


def _first_answers(history: History, release: Release) -> np.ndarray:
    """The student's first answer to each question. Later ones follow the feedback, and so say little."""
    index, firsts = release.outline.bank.index, {each.item: each for each in reversed(history.answers)}
    own = (
        (index[item], each.time, history.rows[each.id], each.correct) for item, each in firsts.items() if item in index
    )
    return np.array(list(own), FIRST)
