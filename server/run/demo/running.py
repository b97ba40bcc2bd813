"""Sets the demo up in a folder of its own, and runs it."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path

import click

from notions.errors import Refused
from server.infra.home import home
from server.infra.launching import module_command
from server.run.cli.command import progress
from server.run.demo.server_process import HOST, ServerProcess
from server.run.serving import free_port
from server.run.startup import open_database

_USUAL_PORT = 8000
_MARKER = "this-is-a-cinq-demo"
_SIGN_INS = "sign-ins.json"  # written last, so it also says that the school is complete


def run_demo(folder: Path | None, port: int | None, *, headless: bool, as_json: bool) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the server and the app are stopped too
    port = _choose_port(port)
    with ExitStack() as stack:
        if headless and not folder:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cinq-demo-")))
        folder = (folder or home() / "demo").absolute()
        _claim(folder, afresh=headless)
        os.environ["CINQ_HOME"] = str(folder)
        os.environ.pop("DATABASE_URL", None)  # simulated students must never reach a school's database
        os.environ.pop("CINQ_FILES", None)
        os.environ.pop("CINQ_BACKUPS", None)
        os.environ.pop("CINQ_BACKUP_KEY", None)
        open_database()
        if headless:
            _play(folder, port, as_json)
        else:
            _serve(folder, port)


def _choose_port(port: int | None) -> int:
    with suppress(Refused):
        if port is None:
            return free_port(HOST, _USUAL_PORT)
    return free_port(HOST, port or 0)


def _claim(folder: Path, *, afresh: bool) -> None:
    """Only a folder that is empty, or that an earlier demo made, is ever written to or cleared."""
    if (folder / _MARKER).exists():
        if afresh or not (folder / _SIGN_INS).exists():
            _clear(folder)
    elif folder.exists() and any(folder.iterdir()):
        raise Refused(f"{folder} holds other files. Give the demo an empty --folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)  # it will hold the sign-ins
    (folder / _MARKER).touch()


def _clear(folder: Path) -> None:
    """The folder itself stays: it may be a link, or the one that the shell is in."""
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        elif path.name != _MARKER:
            path.unlink()


def _play(folder: Path, port: int, as_json: bool) -> None:
    from server.run.demo.headless import play
    from server.run.demo.school import build_school

    student, *_ = build_school(time.time(), progress)
    steps = []
    with ServerProcess(port) as server:
        for step in play(folder, server, student):
            steps.append(asdict(step))
            click.echo(f"{len(steps)}. {step.step:15} {step.figures}", err=as_json)
    click.echo(json.dumps(steps) if as_json else "The whole loop ran.")


def _serve(folder: Path, port: int) -> None:
    sign_ins = json.loads((folder / _SIGN_INS).read_text()) if (folder / _SIGN_INS).exists() else _found_school(folder)
    with suppress(KeyboardInterrupt), ServerProcess(port, jobs=True) as server, ExitStack() as stack:
        click.echo(
            f"\nThe demo school is at {server.address} (API: {server.address}/api/docs). Its students are simulated."
        )
        click.echo(f"Its data is in {folder}; delete that folder to start afresh.\n")
        for username, password in sign_ins.items():
            click.echo(f"  {username:8} {password}   {'in the app, or ' * (username == 'student')}in a browser")
        click.echo(f"\nThe web app is at {server.address}/app/, and the student's pages at {server.address}/play/")
        if _has_display():
            options = ["--folder", folder / "phone", "--address", server.address, "--username", "student"]
            stack.callback(subprocess.Popen(module_command("mobile_app", *options)).terminate)
            click.echo("\nOpening the app. Ctrl-C stops the demo.")
        else:
            click.echo("\nThere is no display, so the app is not opened. Ctrl-C stops the demo.")
        if server.wait():
            raise Refused("The server stopped.")


def _found_school(folder: Path) -> dict[str, str]:
    from server.accounts.people import find_user
    from server.courses.drafts import find_course
    from server.fitting.refitting import refit
    from server.insights.quality.analysis import analyse
    from server.insights.reports.renewal import renew_cards
    from server.insights.warning.renewal import renew_forecasts
    from server.releases.publishing import publish
    from server.run.demo.school import COURSE, build_school

    sign_ins = {each.username: each.password for each in build_school(time.time(), progress)}
    refit(find_course(COURSE), seed=0, progress=progress)
    publish(find_course(COURSE), models=True)
    analyse(find_course(COURSE), progress)
    progress("Working out the tutor's first pages")
    tutor = find_user("tutor")
    while renew_cards.call(tutor) or renew_forecasts.call(tutor):  # the worker does the other classes
        pass
    (folder / _SIGN_INS).write_text(json.dumps(sign_ins))
    return sign_ins


def _has_display() -> bool:
    """The app is asked, since the server does not import it."""
    return subprocess.call(module_command("mobile_app", "--can-open")) == 0
