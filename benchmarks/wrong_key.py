"""Gives one question of a real test a wrong key, and sees whether it tops "needs attention".

The answers are icar16's (Condon and Revelle), with the option that each person chose. They go through the server's own
intake, editing, publishing, regrade and analysis. Each question is tried with every wrong option in turn;
with --quick, only with the one after its key.
"""

import csv
import gzip
import os
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from report import Figure, Options, at_least, note, run

if TYPE_CHECKING:
    from server.courses.models import Course as Row

_PEOPLE_IN_A_SCHOOL = 100


def rows_of(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt") as file:
        return list(csv.reader(file))[1:]


def measure(options: Options) -> Iterator[Figure]:
    picked, keyed = options.find("icar16.options.csv.gz"), options.find("icar16.key.csv.gz")
    if not picked or not keyed:
        return
    with tempfile.TemporaryDirectory(prefix="cinq-benchmark-") as home:
        os.environ["CINQ_HOME"] = home
        for name in ("DATABASE_URL", "CINQ_FILES"):
            os.environ.pop(name, None)
        from server.run.startup import open_database

        open_database()
        answers = [row for row in rows_of(picked) if row[2] != "0"]  # 0: no answer
        keys = {row[0]: row[1] for row in rows_of(keyed)}
        first = set(list(dict.fromkeys(student for student, _, _ in answers))[:_PEOPLE_IN_A_SCHOOL])
        yield from _trials("all", answers, keys, every_option=not options.quick)
        yield from _trials("school", [row for row in answers if row[0] in first], keys, every_option=not options.quick)


def _trials(slug: str, answers: list[list[str]], keys: dict[str, str], every_option: bool) -> Iterator[Figure]:
    from django.db import transaction
    from sklearn.metrics import adjusted_rand_score

    from server.courses.editing import editing, put_questions
    from server.courses.stored import draft_question
    from server.insights.quality.analysis import analyse
    from server.insights.quality.attention import needs_attention
    from server.insights.quality.models import Concern
    from server.releases.publishing import publish
    from server.traces.regrade_orders import order_regrade
    from server.traces.regrading import regrade_course

    course = _answered_course(slug, answers, keys)
    name = f"icar16, {analyse(course).students:,} people"
    unflipped = needs_attention(course)
    note(f"{name}, true keys: {[(each.question, each.concern.label) for each in unflipped]}")
    yield Figure(f"{name}, true keys: questions that need attention", len(unflipped))
    yield Figure(f"{name}, true keys: of those, as a wrong key", sum(e.concern == Concern.WRONG_KEY for e in unflipped))
    if groups := dict(course.statistics.filter(group__isnull=False).values_list("question", "group")):
        agreement = adjusted_rand_score([item.partition(".")[0] for item in groups], list(groups.values()))
        yield Figure(f"{name}: the map's groups against the four subtests (adjusted Rand)", agreement)

    topped, named = list[bool](), list[bool]()
    for item, key in keys.items():
        true = draft_question(course, item)
        assert true
        offered = [choice.text for choice in true.choices]
        wrong = offered[offered.index(key) + 1 :] + offered[: offered.index(key)]
        for option in wrong if every_option else wrong[:1]:
            flipped = replace(true, choices=tuple(replace(c, correct=c.text == option) for c in true.choices))
            with transaction.atomic():
                with editing(course):
                    put_questions(course, [flipped])
                order_regrade(course, item, true.item, flipped.item, "benchmark")
                publish(course, content=True)
                regrade_course(course)
                analyse(course)
                top = [(each.question, each.concern) for each in needs_attention(course)[:1]]
                topped.append(top == [(item, Concern.WRONG_KEY)])
                rival = course.statistics.get(question=item, current=True).detailed.rival
                named.append(rival == (true.choices[offered.index(key)].id,))
                transaction.set_rollback(True)
            if not topped[-1]:
                note(f"{name}: {item} keyed {option} is not on top as a wrong key; the top is {top}")
    tops = f"{name}: of {len(topped)} wrong keys, those that top the list"
    yield at_least(tops, sum(topped), len(topped)) if slug == "all" else Figure(tops, sum(topped))
    yield Figure(f"{name}: of {len(topped)} wrong keys, those whose true key is named", sum(named))


def _answered_course(slug: str, answers: list[list[str]], keys: dict[str, str]) -> "Row":
    from django.db import transaction

    from notions.course.content import Chapter, Course, Notion
    from notions.course.question import Choice, Question
    from notions.learner.records import new_id
    from server.accounts.models import Origin
    from server.accounts.people import student_without_sign_in
    from server.courses.drafts import save_draft
    from server.releases.publishing import publish
    from server.traces import intake, log

    questions = {}
    for item, key in keys.items():
        offered = sorted({key, *(option for _, asked, option in answers if asked == item)})
        choices = tuple(Choice(option, correct=option == key) for option in offered)
        questions[item] = Question(item, "test", "single", f"Question {item}", choices)
    chapter, notion = Chapter("test", "Test", 12, (), ("reasoning",)), Notion("reasoning", "Reasoning")
    course = save_draft(
        slug, Course("icar16", notions=(notion,), chapters=(chapter,), questions=(*questions.values(),))
    )
    common = {"kind": "answer", "course": slug, "sitting": "test", "release": publish(course).digest, "correct": False}
    now, sent = time.time(), dict[str, list[log.Entry]]()
    for student, item, option in answers:
        own = {"question": item, "version": questions[item].version, "response": [Choice(option).id]}
        plain = common | own | {"id": new_id(), "time": now, "position": len(sent.setdefault(student, []))}
        sent[student].append(intake.taken_in(plain, 0, now, {slug: "en"}))
    with transaction.atomic():
        for student, entries in sent.items():
            user = student_without_sign_in(f"{slug}/{student}", student, Origin.IMPORTED)
            user.save()
            log.append(user.pk, entries, chapter.grade, now)
    return course


if __name__ == "__main__":
    run(__doc__, measure)
