"""deploy/compose.yaml, brought up as the manual says. See loopback.yaml for what differs."""

import json
import os
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest

from arena.replays.files import load_replay
from sandbox.containers.engine import connect
from tests.platform.test_end_to_end import TELLS_WHERE_IT_RUNS
from tests.sandbox.back_ends import require_docker
from tests.servers import free_port
from tests.services import program
from tests.site import ROOT, Person, containers_of
from tests.waiting import wait_until

pytestmark = [pytest.mark.services, pytest.mark.timeout(1800)]

HERE = Path(__file__).parent


class Compose:
    def __init__(self, folder):
        self.folder = shutil.copytree(
            ROOT / "deploy", folder, ignore=shutil.ignore_patterns(".env")
        )
        self.name, port = f"hegemon-test-{secrets.token_hex(4)}", free_port()
        self.url = f"http://127.0.0.1:{port}"
        self._program = program("docker-compose", "conda-forge's docker-compose")
        ours = {
            "COMPOSE_PROJECT_NAME": self.name,
            "COMPOSE_FILE": f"compose.yaml:{HERE / 'loopback.yaml'}",
            "CHECKOUT": ROOT,
            "DOCKER_SOCKET": os.environ.get("DOCKER_HOST", "").removeprefix("unix://"),
            "WEB_PORT": port,
            "POSTGRES_PORT": free_port(),
            "REDIS_PORT": free_port(),
        }
        self._environment = os.environ | {name: str(value) for name, value in ours.items()}

    def __call__(self, arguments, **options):
        return self.run([self._program, *arguments.split()], **options)

    def run(self, command, check=True, **options):
        done = subprocess.run(
            command, cwd=self.folder, env=self._environment, capture_output=True, **options
        )
        assert not (check and done.returncode), (done.stdout + done.stderr).decode(errors="replace")
        return done

    def bot_containers(self):
        with connect() as engine:
            return containers_of(engine.inspect_volume(f"{self.name}_data")["Mountpoint"])


def build_stand_ins(folder):
    shutil.copytree(HERE / "stand-ins", folder)
    certificates = os.environ.get("HEGEMON_PIP_CERT") or "/etc/ssl/certs/ca-certificates.crt"
    shutil.copy(certificates, folder / "certificates.pem")
    with connect() as engine:
        for target in ("base", "servers"):
            options = {"tag": f"hegemon-stand-in:{target}", "target": target, "timeout": 900}
            events = engine.build(str(folder), **options, network_mode="host", rm=True, decode=True)
            assert not [event for event in events if "error" in event]


def test_a_game_is_played_through_it_and_survives_a_backup_and_a_restore(tmp_path):
    require_docker()
    compose = Compose(tmp_path / "deploy")
    assert b"make-env" in compose("config", check=False).stderr  # there is no default secret
    compose.run(["./make-env"])
    with (compose.folder / ".env").open("a") as settings:
        settings.write("HEGEMON_WORKERS=1\n")
    build_stand_ins(tmp_path / "stand-ins")
    compose("build")
    try:
        compose("up --detach --wait --scale worker=2")
        services = map(json.loads, compose("ps --format json").stdout.splitlines())
        assert [service["Health"] for service in services] == ["healthy"] * 6

        token = compose("exec -T web hegemon user add ada").stdout.decode().splitlines()[-1]
        ada = Person(compose, token)
        bot = ada.upload("scout", TELLS_WHERE_IT_RUNS)
        ada.wait_for_rating(bot["id"], seconds=300)
        game = ada.get(f"/games?bot={bot['id']}")["items"][0]
        replay = ada.request("GET", f"/games/{game['id']}/replay").content
        assert list(load_replay(replay).positions())[-1].result
        [seat] = [seat["seat"] for seat in game["seats"] if seat["bot_id"] == bot["id"]]
        log = ada.request("GET", f"/games/{game['id']}/logs/{seat}").text
        assert "container: True uid: 65534" in log
        assert compose.bot_containers()

        backup = compose("exec -T web hegemon backup -").stdout
        compose("stop worker")
        stopped = map(json.loads, compose("ps --all --format json worker").stdout.splitlines())
        assert [worker["ExitCode"] for worker in stopped] == [0, 0]
        wait_until(lambda: not compose.bot_containers())

        compose("down --volumes")
        compose("run --rm -T web restore -", input=backup)
        compose("up --detach --wait web")
        assert ada.request("GET", f"/games/{game['id']}/replay").content == replay
    except BaseException:
        print(compose("logs --tail 100", check=False).stdout.decode(errors="replace"))
        raise
    finally:
        compose("down --volumes")
