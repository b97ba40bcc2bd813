"""Presses the main button of version dbc1078, whose checkout must be on PYTHONPATH. advice_race.py answers for it.

It reads [student, grade, quiz, time], then writes each question's id and reads whether the answer is right.
"""

import json
import random
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


def earlier(module: str) -> Any:
    """By name, since today's tree has no such modules."""
    return import_module(f"notions.{module}")


def release_of(folder: Path) -> Any:
    course, parts = earlier("formats.course_folder").read_course(folder), {}
    releases, writer = earlier("release"), earlier("formats.release_writer")

    def save(data: bytes) -> Any:
        parts[digest := releases.digest_of(data)] = data
        return releases.Part(digest, len(data))

    outline = earlier("outline").Outline.of(course)
    manifest = writer.write_release("trial", 1, writer.write_contents(course, save), outline, None, save)
    return releases.Release(manifest.digest, parts.__getitem__)


def after_a_sitting(learner: Any, id: str, now: float) -> Any:
    briefs, rng = earlier("brief"), random.Random(id)
    step = earlier("guidance").next_step(learner)
    brief = briefs.Brief.of_chapter(step.chapter.id) if learner.tries else briefs.PLACEMENT
    sitting = earlier("sitting").Sitting.start(id, learner, brief, now)
    while not sitting.finished:
        question = sitting.release.question(sitting.next_pick().place)
        response = earlier("simulation").respond(question, json.loads(input(f"{question.id}\n")), rng)
        answer = sitting.answer(question, response, f"{id}/{len(sitting.answers)}", sitting.last_time + 40, 40)
        sitting = sitting.after(answer)
    return sitting.learner.after(sitting.closing_records(sitting.result()))


def main() -> None:
    release, learner = release_of(Path(sys.argv[1])), None
    while line := sys.stdin.readline():
        name, grade, quiz, now = json.loads(line)
        learner = learner if quiz else earlier("learner").Learner.new(release, grade)
        learner = after_a_sitting(learner, f"{name}/{quiz}", now)
        print("finished", flush=True)


if __name__ == "__main__":
    main()
