"""A learner as bytes, so that a phone need not replay every answer each time it starts. It is only ever a cache."""

import io
import json
from collections.abc import Mapping
from dataclasses import fields
from itertools import chain

import numpy as np

from irt.history import Trails
from irt.tracer import State
from notions.course.release import Release
from notions.learner.memory import Memories
from notions.learner.outside import Outside
from notions.learner.past import Past
from notions.learner.state import Day, Learner, Try
from notions.learner.topics import Topics
from notions.plain import converter, to_json

VERSION = 10  # raise it whenever replay would give another learner
WORTH_KEEPING = 50  # records since the last snapshot


def freeze(learner: Learner) -> bytes:
    plain = to_json({name: getattr(learner, name) for name in ("past", "latest", "topics", "variants", "outside")})
    tables = {
        "tries": _table(learner.tries),
        "days": _table(learner.days),
        "plain": np.frombuffer(plain.encode(), np.uint8),
        "memories": np.frombuffer(json.dumps(learner.memories.traces).encode(), np.uint8),
    }
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, **_arrays(learner.state), **tables)
    return file.getvalue()


def thaw(data: bytes, release: Release, grade: int) -> Learner:
    """`release` and `grade` must be those that it was frozen with."""
    state = Learner.new(release, grade).state
    with np.load(io.BytesIO(data), allow_pickle=False) as stored:
        for name, array in _arrays(state).items():
            array[...] = stored[name]
        plain, tries, days = json.loads(stored["plain"].tobytes()), stored["tries"].tolist(), stored["days"].tolist()
        memories = Memories.of(json.loads(stored["memories"].tobytes()))
    return Learner(
        release,
        grade,
        state,
        tries={int(place): Try(time, bool(correct), bool(counted)) for place, time, correct, counted in tries},
        memories=memories,
        days={
            int(number): Day(int(asked), int(right), mean, variance) for number, asked, right, mean, variance in days
        },
        past=converter.structure(plain["past"], Past),
        latest=plain["latest"],
        variants=converter.structure(plain["variants"], dict[int, dict[str, float]]),
        topics=converter.structure(plain["topics"], Topics),
        outside=converter.structure(plain["outside"], Outside),
    )


def _table(rows: Mapping[int, tuple[float, ...]]) -> np.ndarray:
    """Each key, and then its values."""
    values = np.fromiter(chain.from_iterable(rows.values()), float).reshape(len(rows), -1 if rows else 0)
    return np.column_stack([list(rows), values])


def _arrays(state: State) -> dict[str, np.ndarray]:
    parts: list[State | Trails] = [state, state.trails] if state.trails else [state]
    values = {field.name: getattr(part, field.name) for part in parts for field in fields(part)}
    return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
