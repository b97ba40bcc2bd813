"""Starting the app or the server as a process of its own."""

import sys


def module_command(module: str, *arguments: object) -> list[str]:
    """-P, or a `server.py` in the current folder would be run in place of ours."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]
