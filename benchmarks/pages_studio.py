"""The studio on a generated course: importing, every page just after an edit, and publishing one change."""

import html
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from big_course import GRADE, big_course, fitted_models, shaped_formula
from django.core.files.uploadedfile import SimpleUploadedFile
from report import Figure, at_most, note
from visitor import Visitor

from notions.course.content import Course
from notions.course.outline import Outline
from notions.course.release import pack
from notions.learner.records import Answer, new_id
from server.accounts.models import Origin, User
from server.accounts.people import student_without_sign_in
from server.courses import models
from server.courses.drafts import save_draft
from server.courses.editing import editing, put_questions
from server.courses.exporting import as_file
from server.courses.parts import Parts
from server.courses.stored import draft_question
from server.infra.jobs import queue
from server.insights.quality.jobs import analyse_here
from server.releases.models import Fit
from server.releases.publishing import publish
from server.traces import log

_PAGES = {
    "chapters": "",
    "chapters, searched": "?q=chapter+1",
    "a chapter, with its preview and suggestions": "chapter/?chapter=c80",
    "notions": "notions/",
    "a notion": "notion/?notion=n20",
    "type-ahead": "notions/options/?name=notion+2&kind=expected&chapter=c80",
    "the graph": "graph/",
    "the graph around a chapter": "graph/?chapter=c80",
    "the graph, searched": "graph/?q=chapter+1",
    "questions": "questions/",
    "questions, searched": "questions/?words=puzzle+299",
    "a question": "question/?question=q7",
    "lessons": "lessons/?chapter=c80",
    "images": "images/",
    "needs attention": "quality/",
    "every question's figures": "quality/all/",
    "the map of questions": "quality/map/",
    "a question's quality": "quality/question/?question=q7",
    "import and export": "import/",
    "settings": "settings/",
    "publishing": "publish/",
}


def measure(head: User, port: int, folder: Path, quick: bool) -> Iterator[Figure]:
    scale = 10 if quick else 1
    yield from _imports(folder, big_course(500 // scale, 10_000 // scale))
    yield from _formulas(folder, big_course(100 // scale, 2000 // scale))
    course = big_course(1600 // scale, 30_000 // scale, 4000 // scale)
    note(f"Publishing {len(course.questions):,} questions, with fitted models and simulated answers")
    row = _published(course)
    admin = Visitor(head, port)
    size = f"{len(course.questions):,} questions"
    for path in ["", *(f"big/{each}" for each in _PAGES.values())] * 2:  # each worker compiles its templates once
        list(admin.load(f"/studio/{path}"))
    yield admin.time(f"{size}, the list of courses", "/studio/")
    for number, (name, path) in enumerate(_PAGES.items()):
        _reword(row, number)
        yield admin.time(f"{size}, {name}", f"/studio/big/{path}")
    tag = {"kind": "expected", "name": "Notion n3", "notion": "n3"}
    yield at_most(
        f"{size}, adding a tag: ms", admin.ask("/studio/big/chapter/tags/?chapter=c80", tag, part=True)[0], 200
    )
    yield from _files(admin, course, size)
    _publish_in_the_studio(admin)
    _reword(row, 99)
    yield at_most(f"{size}, publishing one changed question: seconds", _publish_in_the_studio(admin), 2)
    _reword(row, 100)
    yield Figure(f"{size}, the same by command, start-up included: seconds", _cinq("publish", "big"))


def _imports(folder: Path, course: Course) -> Iterator[Figure]:
    """With three formulas in each question's text and choices, all checked."""
    rows = (f'{q.chapter},"{q.text}",{",".join(c.text for c in q.choices)},A\n' for q in course.questions)
    files = {format: as_file(course, format) for format in ("gift", "xml")}
    files["csv"] = ("chapter,question,A,B,C,D,answer\n" + "".join(rows)).encode()
    distinct = (replace(q, text=f"Solve $\\frac{{{n}}}{{7}} x = {n + 3}$.") for n, q in enumerate(course.questions))
    files["distinct-fractions.gift"] = as_file(replace(course, questions=tuple(distinct)), "gift")
    for ending, data in files.items():
        (path := folder / f"bank.{ending}").write_bytes(data)
        seconds = _cinq("import", str(path), "--course", slug := ending.partition(".")[0])
        count = models.Question.objects.filter(course__slug=slug).count()
        yield at_most(f"importing {count:,} questions from {path.name}, start-up included: seconds", seconds, 5)


def _files(admin: Visitor, course: Course, size: str) -> Iterator[Figure]:
    """The slowest request of each, and the work that this process does in the worker's place."""
    small = SimpleUploadedFile("small.gift", "Is 7 prime? {T}\n\nWhat is 6 × 7? {#42}\n".encode())
    for _ in range(4):  # each worker imports the readers once
        admin.ask("/studio/big/import/", {"file": SimpleUploadedFile("warm.gift", b"Is 2 even? {T}")})
    yield at_most(f"{size}, previewing a small file: ms", admin.ask("/studio/big/import/", {"file": small})[0], 200)
    whole = SimpleUploadedFile("big.zip", as_file(course, "zip"))
    yield from _file_job(
        admin, f"{size}, previewing the zipped course", "import/", {"file": whole}, "Replace the draft"
    )
    for format in ("zip", "xml"):
        yield from _file_job(admin, f"{size}, exporting as {format}", "export/", {"format": format}, "Download big.")


def _file_job(admin: Visitor, name: str, page: str, form: Mapping[str, object], expected: str) -> Iterator[Figure]:
    sending, waiting = admin.ask(f"/studio/big/{page}", form)
    began = time.process_time()
    while queue.run_next():
        pass
    seconds = time.process_time() - began
    admin.hang_up()
    arriving, last = admin.ask(html.unescape(re.findall(r'hx-get="(.+?job=.+?)"', waiting)[0]))
    assert expected in last
    yield at_most(f"{name}: ms", max(sending, arriving), 200)
    yield Figure(f"{name}, in the worker: processor seconds", seconds)


def _formulas(folder: Path, course: Course) -> Iterator[Figure]:
    """No two have the same shape but by chance, so each is laid out and drawn."""
    questions = tuple(replace(q, text=f"Solve ${shaped_formula(n)}$.") for n, q in enumerate(course.questions))
    (path := folder / "formulas.gift").write_bytes(as_file(replace(course, questions=questions), "gift"))
    name = f"{len(questions):,} differently shaped formulas"
    yield Figure(f"importing {name}: seconds", _cinq("import", str(path), "--course", "formulas"))
    yield Figure(f"publishing {name}: seconds", _cinq("publish", "formulas"))


def _cinq(*arguments: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "server", *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def _published(course: Course) -> models.Course:
    row, save = save_draft("big", course), Parts("big").save
    fitted = fitted_models(Outline.of(course))
    networks = {name: save(onnx).digest for name, onnx in fitted.networks.items()}
    Fit.objects.create(course=row, parameters=save(pack(fitted.parameters)).digest, networks=networks, report={})
    _add_answers(course, publish(row, content=True, models=True).digest)
    analyse_here(row, lambda _: None)
    return row


def _add_answers(course: Course, release: str) -> None:
    """Ten for each question, so that every one has statistics."""
    rng, now, questions = np.random.default_rng(0), time.time(), course.questions
    for number in range(len(questions) // 30):
        student = student_without_sign_in(f"reader-{number}", f"Reader {number}", Origin.SIMULATED)
        student.save()
        ability, entries = rng.uniform(0.3, 0.9), []
        for position, place in enumerate(rng.choice(len(questions), 300, replace=False).tolist()):
            question, right = questions[place], bool(rng.random() < ability)
            picked = question.choices[0 if right else rng.integers(1, 4)]
            answer = Answer(
                id=new_id(),
                course="big",
                time=now - 3600 * position,
                sitting=f"s{position // 5}",
                position=position % 5,
                question=question.id,
                version=question.version,
                release=release,
                response=(picked.id,),
                correct=right,
            )
            entries.append(log.entry(answer, vouched=True))
        log.append(student.pk, entries, GRADE, now)


def _reword(row: models.Course, number: int) -> None:
    """Which also empties every cache of the draft."""
    question = draft_question(row, f"q{100 + number}")
    assert question
    with editing(row):
        put_questions(row, [replace(question, text=f"{question.text} What is $x$?")])


def _publish_in_the_studio(admin: Visitor) -> float:
    pages = "".join(page for _, page in admin.load("/studio/big/publish/"))
    (revision,) = re.findall(r'name="revision" value="(\w+)"', pages)
    milliseconds, page = admin.ask("/studio/big/publish/", {"revision": revision})
    assert "is live. Students get it" in page
    return milliseconds / 1000
