"""Private servers on loopback, which a test may kill and start again.

`python -m tests.servers COMMAND` runs a command with HEGEMON_DATABASE_URL naming a new PostgreSQL.
"""

import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import boto3
import psycopg
import redis
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.services import program
from tests.waiting import wait_until


def free_port():
    """From below the range that outgoing connections use, so that it stays free over a restart."""
    while True:
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", 20_000 + secrets.randbelow(12_000)))
            except OSError:
                continue
            return probe.getsockname()[1]


class Server:
    """Use it as a context manager."""

    stop_signal = signal.SIGKILL
    user = None

    def __init__(self):
        self.port, self.password = free_port(), secrets.token_hex(12)
        self._process = None

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="hegemon-server-"))
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                list(map(str, self.command())),
                cwd=self.folder,
                env={"HOME": str(self.folder), "TMPDIR": str(self.folder), "LC_ALL": "C"},
                user=self.user,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

        def is_up():
            assert self._process.poll() is None, log.read_text()
            return self.answers()

        wait_until(is_up, seconds=120)

    def stop(self):
        if self._process is not None:
            self._process.send_signal(self.stop_signal)
            self._process.wait(60)


class Redis(Server):
    """It saves nothing, so it always starts empty."""

    @property
    def url(self):
        return f"redis://:{self.password}@127.0.0.1:{self.port}/0"

    def command(self):
        server = program("redis-server", "Debian's redis-server")
        address = ["--bind", "127.0.0.1", "--port", self.port]
        return [server, *address, "--requirepass", self.password, "--save", ""]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Postgres(Server):
    stop_signal = signal.SIGQUIT  # as in a crash: no checkpoint, and recovery at the next start

    def url(self, database="postgres"):
        return f"postgres://hegemon:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def prepare(self):
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._initdb = Path(program("initdb", "Debian's postgresql", installed)).resolve()
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.user = pwd.getpwnam("nobody").pw_uid
            for path in (self.folder, self.folder / "password"):
                os.chown(path, self.user, -1)
        flags = "-U hegemon --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync data"
        subprocess.check_output([self._initdb, *flags.split()], cwd=self.folder, user=self.user)

    def command(self):
        flags = f"-D data -h 127.0.0.1 -p {self.port} -c unix_socket_directories= -c fsync=off"
        return [self._initdb.with_name("postgres"), *flags.split()]

    def answers(self):
        return _connects(self.url())


class Pooler(Server):
    """PgBouncer with its default settings, lending a connection for one transaction at a time."""

    def __init__(self, postgres):
        super().__init__()
        self._postgres, self.user = postgres, postgres.user
        self.url = postgres.url().replace(f":{postgres.port}/", f":{self.port}/")

    def prepare(self):
        self.folder.chmod(0o755)
        (self.folder / "users").write_text(f'"hegemon" "{self._postgres.password}"\n')
        (self.folder / "pooler.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self._postgres.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\n"
            "server_round_robin = 1\n"
        )

    def command(self):
        return [program("pgbouncer", "Debian's pgbouncer", ["/usr/sbin"]), "pooler.ini"]

    def answers(self):
        return _connects(self.url)


def _connects(url):
    try:
        psycopg.connect(url).close()
    except psycopg.OperationalError:
        return False
    return True


class ObjectStore(Server):
    """SeaweedFS, with one bucket behind its S3 gateway."""

    bucket = "hegemon"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def prepare(self):
        keys = [{"accessKey": "hegemon", "secretKey": self.password}]
        identity = {"name": "hegemon", "credentials": keys, "actions": ["Admin", "Read", "Write"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = ("master", "volume", "filer", "s3")
        ports = {f"{part}.port{kind}": free_port() for part in parts for kind in ("", ".grpc")}
        self._ports = ports | {"s3.port": self.port, "s3.port.iceberg": 0}
        self.client = boto3.client(
            "s3",
            endpoint_url=self.url,
            region_name="us-east-1",
            aws_access_key_id="hegemon",
            aws_secret_access_key=self.password,
            config=Config(retries={"total_max_attempts": 1}),
        )

    def command(self):
        flags = (
            "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3 "
            "-s3.config=s3.json -master.volumeSizeLimitMB=64 -volume.max=50 "
            "-filer.localSocket=filer.sock -s3.localSocket=s3.sock"
        )
        ports = [f"-{name}={port}" for name, port in self._ports.items()]
        return [program("weed", "conda-forge's seaweedfs"), *flags.split(), *ports]

    def answers(self):
        try:
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket=self.bucket)
            return self.client.put_object(Bucket=self.bucket, Key="ready", Body=bytes(10_000))
        except (BotoCoreError, ClientError):
            return False


if __name__ == "__main__":
    with Postgres() as postgres:
        os.environ["HEGEMON_DATABASE_URL"] = postgres.url()
        sys.exit(subprocess.call(sys.argv[1:]))
