"""Commands that bring phones to the server."""

from dataclasses import asdict
from pathlib import Path

import click

from notions.errors import Refused
from server.cli.command import FILE, Outcome, reporting


@reporting("card")
@click.argument("username")
@click.option("--address", default="", help="By which phones reach the server. By default, where it last listened.")
def card(username: str, address: str) -> Outcome:
    """Print a student's sign-in card."""
    from server.accounts.models import Role
    from server.accounts.people import find_user
    from server.joining import cards

    student = find_user(username)
    if student.role != Role.STUDENT:
        raise Refused("Cards are for students. Staff sign in with a browser.")
    made = cards.card(student.username, address)
    lines = {"School address": made.address, "School code": made.code, "Username": made.username, "Link": made.link}
    words = "\n".join(f"{label + ':':16}{value}" for label, value in lines.items() if value)
    return asdict(made) | {"link": made.link}, words


@reporting("upload-app")
@click.argument("apk", type=FILE)
def upload_app(apk: Path) -> Outcome:
    """Offer an APK on the join page."""
    from server.joining.apk import offer_apk

    offer_apk(apk)
    return {"size": apk.stat().st_size}, "The page at /join/ now offers this app."
