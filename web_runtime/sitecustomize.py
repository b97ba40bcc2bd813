"""Runs as Python starts in the browser. An extension cannot be loaded from a zip, so numpy's lie beside it."""

import os
import sys
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location


class Extensions:
    @staticmethod
    def find_spec(name: str, *_: object) -> ModuleSpec | None:
        path = f"/lib/{name}.so"
        return spec_from_file_location(name, path) if os.access(path, os.F_OK) else None


sys.meta_path.append(Extensions)
