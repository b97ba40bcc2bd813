"""A school with millions of dated answers, written straight into SQLite, since importing them would take long."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np

# Everyone takes a quiz of five in turn, so that a student's rows lie scattered over the file as they do in a school.
_FILL = """
WITH RECURSIVE quiz(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM quiz WHERE n + 1 < :quizzes),
place(n) AS (VALUES (0), (1), (2), (3), (4))
INSERT INTO traces_record (
    student_id, number, received, grade, graded_by_id, version_id, correct, imported,
    uid, kind, course, time, sitting, position, response, rest
)
SELECT s.id, 5 * quiz.n + place.n + 1, 1.7e9, 10, q.id, q.id,
    (random() & 1023) / 1024.0 < 0.625 + 0.375 * (s.ability - q.b) / (1 + abs(s.ability - q.b)), 0,
    CAST(printf('%016d', 5 * quiz.n + place.n) AS BLOB), 'answer', :course, 1.6e9 + 43200 * quiz.n + 30 * place.n,
    CAST(printf('%016d', quiz.n) AS BLOB), place.n, '["0a1b2c3d"]', ''
FROM quiz CROSS JOIN simulated s CROSS JOIN place
CROSS JOIN asked q ON q.n = (s.start + s.stride * (5 * quiz.n + place.n)) % :questions
"""


def fill(database: Path, course: str, each: int) -> None:
    """Gives every student `each` answers. They must have no records yet."""
    rng = np.random.default_rng(0)
    with closing(sqlite3.connect(database)) as school:
        school.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000")
        versions = [pk for (pk,) in school.execute("SELECT id FROM courses_questionversion")]
        students = [pk for (pk,) in school.execute("SELECT id FROM accounts_user WHERE role = 'student'")]
        school.execute("CREATE TEMP TABLE asked (n INTEGER PRIMARY KEY, id, b)")
        school.executemany(
            "INSERT INTO asked VALUES (?, ?, ?)", [(*pair, rng.normal()) for pair in enumerate(versions)]
        )
        school.execute("CREATE TEMP TABLE simulated (id, ability, start, stride)")
        walks = rng.integers(1, len(versions), size=(len(students), 2)).tolist()
        school.executemany(
            "INSERT INTO simulated VALUES (?, ?, ?, ?)",
            [(pk, rng.normal(), *walk) for pk, walk in zip(students, walks, strict=True)],
        )
        school.execute(_FILL, {"quizzes": each // 5, "course": course, "questions": len(versions)})
        school.commit()
        school.execute("PRAGMA journal_mode = WAL")
