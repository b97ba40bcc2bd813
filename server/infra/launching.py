"""Starting the app or the server as a process of its own."""

import os
import sys
import threading
import time


def module_command(module: str, *arguments: object) -> list[str]:
    """-P, or a `server.py` in the current folder would be run in place of ours."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


def end_with(parent: int) -> None:
    """Ends this process when its parent ends, even by a kill."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
