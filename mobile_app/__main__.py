"""Opens the app: `python -m mobile_app`."""

import argparse
import sys
from pathlib import Path

from mobile_app.kivy_app.display import DisplayError, has_display, open_window
from notions.errors import Refused


def main() -> None:
    parser = argparse.ArgumentParser(prog="cinq app", description="Open the student's app.")
    parser.add_argument("link", nargs="?", default="", help="a cinq://join link, from a card or the join page")
    parser.add_argument("--folder", type=Path, help="keep the app's data here")
    parser.add_argument("--address", default="", help="fill in the school's address")
    parser.add_argument("--username", default="", help="fill in the username")
    parser.add_argument("--can-open", action="store_true", help="only exit, with 0 if there is a display")
    options = parser.parse_args()
    if options.can_open:
        sys.exit(0 if has_display() else 1)
    if not has_display():
        sys.exit("There is no display to open the app on. `cinq demo --headless` runs it off screen.")
    try:
        open_window()
        from mobile_app.kivy_app.app import CinqApp

        CinqApp(options.folder, options.address, options.username, link=options.link).run()
    except (DisplayError, Refused) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
