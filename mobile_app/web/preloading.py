"""What static/snapshot.js keeps. Importing is done once, so no module may learn anything of the device from it."""

import gc
import random
from importlib import import_module

from mobile_app.pages.rendering import compile_templates
from notions.course.outline import Outline
from notions.course.release import ChapterText, Contents, Manifest, Tuning
from notions.plain import converter

_ENTRANCES = [
    "mobile_app.web.host",
    "mobile_app.device.study",
    "mobile_app.device.sync",
    "mobile_app.screens.studying.performing",
    "mobile_app.screens.studying.routing",
    "notions.course.typed.readings",
    "encodings.cp437",  # for the names in a zip
    "numpy.ma",  # which numpy imports in the middle of some calls
]


def preload() -> None:
    for name in _ENTRANCES:
        import_module(name)
    compile_templates()
    for kind in Manifest, Contents, Outline, Tuning, ChapterText:
        converter.get_structure_hook(kind)  # which writes and compiles its reader
    gc.collect()
    gc.freeze()


def wake() -> None:
    """Or every start would draw the same numbers."""
    random.seed()
