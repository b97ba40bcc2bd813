"""Hatch calls this for a wheel and for an editable install."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # A failure has said why, and leaves an install that does everything but the web app.
        subprocess.run([sys.executable, "-m", "web_runtime"], cwd=self.root, check=False)
