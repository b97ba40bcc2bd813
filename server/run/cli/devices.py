"""Commands that bring phones to the server, and sign them out."""

from dataclasses import asdict
from pathlib import Path

import click

from notions.errors import Refused
from server.infra.wording import counted
from server.run.cli.command import FILE, Outcome, reporting


@reporting("card")
@click.argument("username")
@click.option("--address", default="", help="By which phones reach the server. By default, where it last listened.")
def card(username: str, address: str) -> Outcome:
    """Print a student's sign-in card."""
    from server.accounts.models import Role
    from server.accounts.people import find_user
    from server.classes import cards

    student = find_user(username)
    if student.role != Role.STUDENT:
        raise Refused("Cards are for students. Staff sign in with a browser.")
    made = cards.card(student.username, address)
    links = {"web_link": cards.web_link(made), "link": made.link}
    lines = {"School address": made.address, "School code": made.code, "Username": made.username}
    lines |= {"Link": links["web_link"], "Android app": links["link"]}
    words = "\n".join(f"{label + ':':16}{value}" for label, value in lines.items() if value)
    return asdict(made) | links, words


@reporting("upload-app")
@click.argument("apk", type=FILE)
def upload_app(apk: Path) -> Outcome:
    """Offer an APK on the join page."""
    from server.releases.apk import offer_apk

    offer_apk(apk)
    return {"size": apk.stat().st_size}, "The page at /join/ now offers this app."


@reporting("devices")
@click.argument("username")
def devices(username: str) -> Outcome:
    """List the devices on which a student is signed in."""
    from server.accounts.people import find_user

    rows = find_user(username).devices.order_by("pk")
    lines = [f"Device {row.pk} signed in on {row.signed_in:%Y-%m-%d at %H:%M} UTC." for row in rows]
    listed = [{"device": row.pk, "signed_in": row.signed_in.isoformat()} for row in rows]
    return listed, "\n".join(lines) or "No device is signed in."


@reporting("revoke")
@click.argument("username")
@click.argument("device", type=int, required=False)
@click.option("--all", "every", is_flag=True, help="Every device of theirs.")
def revoke(username: str, device: int | None, every: bool) -> Outcome:
    """Sign out one of a student's devices, or all. Each keeps its unsent answers."""
    from server.accounts.people import find_user

    if every == (device is not None):
        raise click.UsageError("Give either a DEVICE, as `cinq devices` numbers them, or --all.")
    theirs = find_user(username).devices.all()
    revoked, _ = (theirs if device is None else theirs.filter(pk=device)).delete()
    if not (revoked or every):
        raise Refused(f"“{username}” has no device {device}. List them with `cinq devices`.")
    return {"revoked": revoked}, f"Signed out {counted(revoked, 'device')}."
