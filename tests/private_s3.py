"""A real S3-compatible store, SeaweedFS, in a temporary folder and on free loopback ports.

It warms up for 15 seconds, during which a write may wait.
"""

import json
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

import psycopg

from tests.live_school import School
from tests.ports import reserve_port
from tests.waiting import until

_WEED = shutil.which("weed", path=f"{Path(__file__).parents[1] / '.seaweedfs' / 'bin'}{os.pathsep}{os.environ['PATH']}")
_SERVICES = "master", "volume", "filer", "s3"
MISSING = ""
if not _WEED:
    MISSING = "SeaweedFS is not installed (make install-seaweedfs)"
elif not find_spec("storages"):
    MISSING = "The extra `s3` is not installed (make install-s3)"
BUCKET = "cinq"


class S3:
    def __init__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="cinq-s3-"))
        ports = {f"{service}.port{kind}": reserve_port(self) for service in _SERVICES for kind in ("", ".grpc")}
        self.port, self._keys = ports["s3.port"], (secrets.token_hex(8), secrets.token_hex())
        # No option moves these.
        self._sockets = [Path(f"/tmp/seaweedfs-{each}-grpc-{ports[f'{each}.port.grpc']}.sock") for each in _SERVICES]
        credentials = dict(zip(("accessKey", "secretKey"), self._keys, strict=True))
        identity = {"name": "cinq", "credentials": [credentials], "actions": ["Admin", "Read", "Write", "List"]}
        (self._folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        options = (
            "-dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none "
            "-master.volumeSizeLimitMB=256 -volume.max=16 -volume.minFreeSpace=0 "
            "-s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock -filer.localSocket=filer.sock"
        )
        command = [_WEED, "-logtostderr", "server", *options.split(), *(f"-{k}={v}" for k, v in ports.items())]
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, env={}, stdout=log, stderr=log)
        try:
            until(self._takes_a_file)
        except BaseException:
            self.close()
            raise

    def _takes_a_file(self):
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError, ClientError

        assert self._process.poll() is None, (self._folder / "log").read_text()[-3000:]
        try:
            socket.create_connection(("127.0.0.1", self.port)).close()
        except ConnectionError:
            return False
        config = Config(defaults_mode="legacy", retries={"total_max_attempts": 1})
        session = boto3.Session(*self._keys, region_name="us-east-1")
        with closing(session.client("s3", endpoint_url=f"http://127.0.0.1:{self.port}", config=config)) as client:
            with suppress(BotoCoreError, ClientError):
                client.create_bucket(Bucket=BUCKET)
            with suppress(BotoCoreError, ClientError):
                return client.put_object(Bucket=BUCKET, Key="ready", Body=b"ready")
        return False

    def new_prefix(self):
        """The variables of a district that has it to itself."""
        return {
            "CINQ_FILES": f"s3://{BUCKET}/school-{secrets.token_hex(4)}",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ENDPOINT_URL_S3": "",
            "AWS_ACCESS_KEY_ID": self._keys[0],
            "AWS_SECRET_ACCESS_KEY": self._keys[1],
            "AWS_SESSION_TOKEN": "",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def close(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder)
        for path in self._sockets:
            path.unlink(missing_ok=True)


class Machine(School):
    """One of a district's, with a home of its own."""

    def __init__(self, folder, shared):
        super().__init__(folder)
        self.environment |= shared

    def query(self, sql, *values):
        with psycopg.connect(self.environment["DATABASE_URL"]) as database:
            return database.execute(sql, values).fetchall()
