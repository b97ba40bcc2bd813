"""What static/snapshot.js keeps. Importing is done once, so no module may learn anything of the device from it."""

import gc
import random
from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any, get_args

from mobile_app.device.study import OpenSitting
from mobile_app.pages.rendering import compile_templates
from notions.course.outline import Outline
from notions.course.release import ChapterText, Contents, Manifest, Tuning
from notions.learner.assignment import Assignment
from notions.learner.outside import Outside
from notions.learner.past import Past
from notions.learner.records import Answer
from notions.learner.topics import Topics
from notions.plain import converter

_ENTRANCES = [
    "mobile_app.web.host",
    "mobile_app.device.sync",
    "mobile_app.screens.studying.performing",
    "mobile_app.screens.studying.routing",
    "notions.course.typed.readings",
    "encodings.cp437",  # for the names in a zip
    "numpy.ma",  # which numpy imports in the middle of some calls
]
_READ_AT_EACH_START = [
    *(Manifest, Contents, Outline, Tuning, ChapterText),
    *(Past, Topics, Outside, Answer, Assignment, OpenSitting),
]


def preload() -> None:
    for name in _ENTRANCES:
        import_module(name)
    compile_templates()
    for kind in _READ_AT_EACH_START:
        _compile_readers(kind)
    gc.collect()
    gc.freeze()


def _compile_readers(kind: Any) -> None:
    """Its own, and those of the dataclasses in it, which cattrs would otherwise write as it first met each."""
    for inner in [each.type for each in fields(kind)] if is_dataclass(kind) else get_args(kind):
        _compile_readers(inner)
    if is_dataclass(kind):
        converter.get_structure_hook(kind)


def wake() -> None:
    """Or every start would draw the same numbers."""
    random.seed()
