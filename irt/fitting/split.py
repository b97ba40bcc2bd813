"""Who is held out. It follows from a student's id alone, so no model is ever judged on students it has seen."""

import hashlib
from collections.abc import Iterable

import numpy as np

from irt.arrays import Bools


def held_out(students: Iterable[str]) -> Bools:
    """A fifth of the students: they are scored on, and never fitted on."""
    hashes = (int.from_bytes(hashlib.sha256(student.encode()).digest()[:8]) for student in students)
    return np.array([number % 5 == 0 for number in hashes], dtype=bool)
