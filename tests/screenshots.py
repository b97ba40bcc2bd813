"""Pictures for a person to look at, which are taken only if CINQ_SCREENSHOTS names a folder."""

import os
from pathlib import Path


def keep_picture(name, save):
    if folder := os.environ.get("CINQ_SCREENSHOTS"):
        save(Path(folder, f"{name}.png"))
