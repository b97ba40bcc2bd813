"""Commands that keep running: the demo, the server, its worker and the app."""

import os
import subprocess
import sys
from pathlib import Path
from threading import Thread
from typing import Any

import click

from server.infra.launching import module_command
from server.run.cli.command import FILE, Command

_PASS_ON = {"ignore_unknown_options": True, "help_option_names": []}


@click.command(cls=Command)
@click.option("--headless", is_flag=True, help="Play the whole loop once, off screen, and exit.")
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8000, or any free one if that is taken.")
@click.option("--folder", type=click.Path(file_okay=False, path_type=Path), help="Keep the demo's data here.")
@click.option("--json", "as_json", is_flag=True, help="With --headless, print the steps as one JSON value.")
def demo(headless: bool, port: int | None, folder: Path | None, as_json: bool) -> None:
    """Run a sample school of simulated students, with the server and the app."""
    from server.run.demo.running import run_demo

    if as_json and not headless:
        raise click.UsageError("--json goes with --headless.")
    run_demo(folder, port, headless=headless, as_json=as_json)


@click.command(cls=Command)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True)
@click.option("--workers", type=click.IntRange(min=1), default=min(os.cpu_count() or 1, 4), show_default=True)
@click.option("--certificate", type=FILE, help="A PEM certificate chain, for HTTPS.")
@click.option("--key", type=FILE, help="Its private key.")
@click.option("--behind-proxy", is_flag=True, help="A proxy in front does HTTPS and sets X-Forwarded-Proto.")
@click.option(
    "--self-signed", is_flag=True, help="Use the server's own certificate, as is the default beyond loopback."
)
@click.option("--no-worker", is_flag=True, help="Leave refits and nightly work to `cinq worker`.")
def serve(host: str, port: int, workers: int, no_worker: bool, **https: Any) -> None:
    """Run the server."""
    from server.infra.storage.choice import names_a_bucket
    from server.releases.apk import follow_bucket
    from server.run import serving

    listener = serving.Listener("127.0.0.1" if host == "localhost" else host, port, **https)
    listener.check()
    if names_a_bucket(os.environ):
        Thread(target=follow_bucket, daemon=True).start()
    serving.serve(listener, workers, lambda news: click.echo(news, err=True), own_worker=not no_worker)


@click.command(cls=Command)
@click.option("--once", is_flag=True, help="Do what is due or queued now, then exit.")
@click.option("--parent", type=int, hidden=True)
def worker(once: bool, parent: int | None) -> None:
    """Run refits and nightly work. `cinq serve` has a worker of its own."""
    from server.run.worker.process import work

    work(lambda news: click.echo(news, err=True), once=once, parent=parent)


@click.command(context_settings=_PASS_ON)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def app(arguments: tuple[str, ...]) -> None:
    """Open the student's app."""
    sys.exit(subprocess.call(module_command("mobile_app", *arguments)))


@click.command(cls=Command, context_settings=_PASS_ON)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands."""
    from django.core.management import execute_from_command_line

    from server.run.startup import set_up_django

    set_up_django()
    execute_from_command_line(["cinq manage", *arguments])
