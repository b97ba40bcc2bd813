"""Runs the production server."""

import ipaddress
import os
import resource
import socket
import ssl
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from django.db import connections
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from notions.errors import Refused
from server.classes.cards import note_serving
from server.infra.certificate import own_certificate, own_code
from server.infra.home import home
from server.infra.launching import end_with
from server.releases.apk import apk_path
from server.run.startup import open_database
from server.run.worker.supervisor import SupervisedWorker

_MOST_WAITING = 4096  # requests, for each worker; a whole school may finish a quiz at the same bell


@dataclass(frozen=True)
class Listener:
    host: str
    port: int
    certificate: Path | None = None
    key: Path | None = None
    behind_proxy: bool = False
    self_signed: bool = False  # even on loopback

    @property
    def https(self) -> str:
        """Who does it: this server with its `own` certificate or a `direct`ly given one, a `proxy`, or nobody."""
        if self.certificate:
            return "direct"
        if self.behind_proxy:
            return "proxy"
        return "" if ipaddress.ip_address(self.host).is_loopback and not self.self_signed else "own"

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'https' if self.https in ('own', 'direct') else 'http'}://{host}:{self.port}"

    @property
    def whereabouts(self) -> str:
        """In words. 0.0.0.0 is no address to type into a browser."""
        if ipaddress.ip_address(self.host).is_unspecified:
            here = replace(self, host="127.0.0.1", self_signed=self.https == "own").address
            return f"{here}, and at this machine's addresses on the network. Students start at /join/."
        return f"{self.address}. Students start at /join/."

    @property
    def card_address(self) -> str:
        """Empty where phones use another: a proxy's, the name on a public certificate, or one of several."""
        is_known = self.https in ("", "own") and not ipaddress.ip_address(self.host).is_unspecified
        return self.address.partition("://")[2] if is_known else ""

    def check(self) -> None:
        try:
            ipaddress.ip_address(self.host)
        except ValueError:
            raise Refused(f"“{self.host}” is not an IP address. Use 0.0.0.0 to listen on every one.") from None
        if bool(self.certificate) != bool(self.key):
            raise Refused("Give --certificate and --key together.")
        if self.self_signed and self.https != "own":
            raise Refused("--self-signed goes with neither --certificate nor --behind-proxy.")
        if self.certificate:
            self._check_certificate(self.certificate)
        free_port(self.host, self.port)

    def _check_certificate(self, certificate: Path) -> None:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, self.key, password="")
        except ssl.SSLError as error:
            raise Refused(
                f"{certificate} and {self.key} are not a certificate and its key. "
                "Both must be PEM files, and the key must have no passphrase."
            ) from error


def free_port(host: str, port: int) -> int:
    """`port`, or any free one for 0. Granian would share a port with another server without a word."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise Refused(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. Try another --port."
        ) from error


def serve(listener: Listener, workers: int, announce: Callable[[str], None], *, own_worker: bool) -> None:
    os.environ["CINQ_HTTPS"] = listener.https
    open_database()
    from server.accounts.signing_in import lacks_admin
    from server.lifecycle.privacy.vacuum import rebuild_if_due
    from server.releases.models import check_storage

    check_storage()
    rebuild_if_due()
    own, code = (own_certificate(), own_code()) if listener.https == "own" else (None, "")
    note_serving(listener.card_address, code)
    announce(f"Serving {home()} at {listener.whereabouts}")
    if lacks_admin():
        announce("There is no admin yet. Make one with `cinq add-user NAME --role admin`.")
    if own:
        announce(f"It uses its own certificate, so browsers will warn. The school code is {code}.")
    apk_path().parent.mkdir(parents=True, exist_ok=True)
    connections.close_all()  # the workers open their own
    server = Granian(
        "server.run.asgi:application",
        address=listener.host,
        port=listener.port,
        interface=Interfaces.ASGINL,
        workers=workers,
        backlog=_MOST_WAITING,
        backpressure=_MOST_WAITING,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.warning,
        # Through Django, a slow phone would hold a worker for as long as the APK takes to arrive.
        static_path_route=["/join/app"],
        static_path_mount=[apk_path().parent],
        static_path_expires=0,
        ssl_cert=own or listener.certificate,
        ssl_key=own or listener.key,
    )
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)  # the usual 1,024 would let a few idle sockets stop it
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4 * _MOST_WAITING, most_files % 2**63), most_files))
    with SupervisedWorker() if own_worker else nullcontext():
        server.serve(target_loader=_application, wrap_loader=False)


def _application() -> Callable[..., object]:
    """Granian's own loader looks in the current folder first, and would run any `server.py` there."""
    end_with(os.getppid())  # or it would keep the port from the next server
    from server.run.asgi import application

    sys.setswitchinterval(0.001)  # a quick request waits this long at each of its queries, beside a slow one
    return application
