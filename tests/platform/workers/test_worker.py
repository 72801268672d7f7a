import pytest

from hegemon.bots.models import Check
from hegemon.jobs.models import Presence, Role, Status, Trust
from hegemon.matches.models import Match
from hegemon.operations.problems import find_problems
from hegemon.workers import scheduler, worker_sandbox
from hegemon.workers.worker import Worker
from sandbox import choice
from sandbox.interface import SandboxError
from tests.platform.making import upload


def queue(ladder, bot, batches):
    return Match.objects.bulk_create(
        Match.between(ladder, [bot.current] * 2, batch=batch) for batch in batches
    )


def test_checks_go_before_matches(ladder, owner, greedy, worker):
    queue(ladder, greedy, [1])
    upload(owner)
    assert isinstance(worker._claim(Trust.ANYONE), Check)


def test_workers_keep_to_their_own_batches(ladder, greedy):
    matches = queue(ladder, greedy, [1, 1, 2, 1, 2])
    first, second = Worker(), Worker()
    claimed = [worker._claim(Trust.ANYONE) for worker in (first, second, second, first, second)]
    assert [matches.index(match) for match in claimed] == [0, 2, 4, 1, 3]


def test_only_house_bots_play_while_the_image_is_built(
    ladder, owner, greedy, settings, monkeypatch
):
    worker, open_sandbox = Worker(), worker_sandbox.open_sandbox
    check, [match] = upload(owner).checks.get(), queue(ladder, greedy, [1])

    def build_slowly(kind, *arguments, **options):
        if kind == "docker":
            assert [worker.work(), worker.drain(), worker.work()] == [True, None, False]
        return open_sandbox("local", *arguments, **options)

    settings.SANDBOX = "auto"
    monkeypatch.setattr(worker_sandbox, "needs_image", lambda *_: True)
    monkeypatch.setattr(worker_sandbox, "open_sandbox", build_slowly)
    worker.worker_sandbox.choose()
    worker.worker_sandbox.close()
    match.refresh_from_db(), check.refresh_from_db()
    assert (match.status, check.status) == (Status.FINISHED, Status.WAITING)


@pytest.mark.parametrize("sign", ["DOCKER_HOST", "socket", "has worked", None])
def test_strangers_code_waits_for_docker_where_docker_is_expected(
    ladder, owner, settings, monkeypatch, tmp_path, sign
):
    settings.SANDBOX, settings.DATA, is_up = "auto", tmp_path, False
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none" if sign == "DOCKER_HOST" else "")
    monkeypatch.setattr(choice, "_DOCKER_SOCKET", tmp_path if sign == "socket" else tmp_path / "no")

    def docker(options, progress):
        if not is_up:
            raise SandboxError("No engine answers.")
        sandbox = choice.open_sandbox("local", options)
        sandbox.name = "docker"
        return sandbox

    monkeypatch.setattr("sandbox.containers.backend.DockerSandbox", docker)
    monkeypatch.setattr(worker_sandbox, "needs_image", lambda _: False)
    if sign == "has worked":
        is_up = True
        assert Worker().worker_sandbox.choose()
        is_up = False

    def state(worker):
        is_settled = worker.worker_sandbox.choose()
        worker.heartbeat.beat()
        is_told = any("No engine answers" in problem.text for problem in find_problems(None))
        return is_settled, *worker.worker_sandbox.offer, is_told

    worker = Worker()
    assert state(worker) == (False, "local", Trust.STAFF if sign else Trust.ANYONE, bool(sign))
    is_up = True
    assert state(worker) == (True, "docker", Trust.ANYONE, False)


def test_a_second_scheduler_stands_by_until_the_first_is_gone(furnished, monkeypatch):
    ticks = []
    monkeypatch.setattr(scheduler, "tick", lambda: ticks.append(1))
    first, second = scheduler.Scheduler(), scheduler.Scheduler()
    first.heartbeat.beat(), second.heartbeat.beat()
    first.work(), second.work()
    assert len(ticks) == 1
    Presence.objects.alive(Role.SCHEDULER).filter(name=first.heartbeat.name).delete()
    second.work()
    assert len(ticks) == 2
