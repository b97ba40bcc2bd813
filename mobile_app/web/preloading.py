"""What static/snapshot.js keeps. Importing is done once, so no module may learn anything of the device from it."""

import gc
import random
from importlib import import_module

from mobile_app.pages.rendering import compile_templates

_ENTRANCES = [
    "mobile_app.web.host",
    "mobile_app.device.study",
    "mobile_app.device.sync",
    "mobile_app.screens.studying.performing",
    "mobile_app.screens.studying.routing",
    "numpy.ma",  # which numpy imports in the middle of some calls
]


def preload() -> None:
    for name in _ENTRANCES:
        import_module(name)
    compile_templates()
    gc.collect()
    gc.freeze()


def wake() -> None:
    """Or every start would draw the same numbers."""
    random.seed()
