"""The processor time that advice takes after a quiz, on the sample course and on a generated one."""

import random
import time
from collections.abc import Iterator

import numpy as np
from advice_race import sample_release
from big_course import GRADE, big_course
from planning_learners import published
from planning_replan import CHAPTERS, QUESTIONS
from report import Figure, Options, at_most

from notions.advice.advising import advise
from notions.authoring.journeys import Journey, scoring
from notions.learner.state import Learner

TARGET_MS = 10


def figures(options: Options) -> Iterator[Figure]:
    for release, grade in (sample_release(), 8), (published(big_course(CHAPTERS, QUESTIONS)), GRADE):
        rng, timings = random.Random(0), []
        for student in range(2 if options.quick else 10):
            journey = Journey(Learner.new(release, grade), str(student))
            while journey.sittings < 60 and (brief := journey.press_on()):
                journey.sit(brief, scoring(rng.randint(student % 5, 5)))
                start = time.thread_time()
                advise(journey.learner, journey.now)
                timings.append(1000 * (time.thread_time() - start))
        name = f"advice at {len(release.outline.chapters):,} chapters"
        yield Figure(f"{name}, median ms", float(np.median(timings)))
        yield at_most(f"{name}, 99th centile ms", float(np.percentile(timings, 99)), TARGET_MS)
