"""What this host can enforce and run, and how to fix the rest."""

import enum
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from .choice import needs_image
from .containers.backend import DockerSandbox
from .interface import BuildFailed, Limits, Sandbox, SandboxError, run_to_end
from .launcher import landlock, syscalls
from .local.backend import LocalSandbox
from .local.confinement import how_to_get_bubblewrap
from .options import Options
from .runtimes import RUNTIMES, Runtime


class Health(enum.Enum):
    GOOD = "good"
    UNTRIED = "untried"
    LIMITED = "limited"
    MISSING = "missing"


@dataclass(frozen=True)
class HealthFinding:
    back_end: str  # docker or local
    subject: str
    health: Health
    detail: str
    cure: str = ""


def examine(
    options: Options, build_images: bool = False, progress: Callable[[str], None] = lambda _: None
) -> Iterator[HealthFinding]:
    """Yields each finding as it is made: a language's first self-test can take half a minute."""
    yield from examine_docker(options, build_images, progress)
    yield from examine_local(options)


def examine_docker(
    options: Options, build_images: bool, progress: Callable[[str], None]
) -> Iterator[HealthFinding]:
    def is_untried(runtime: str) -> bool:
        return not build_images and needs_image(options, runtime)

    if is_untried("python"):
        detail = "It answers. Its limits are tried once the first image is built."
        yield HealthFinding("docker", "engine", Health.UNTRIED, detail)
        return
    try:
        sandbox = DockerSandbox(options, progress)
    except SandboxError as error:
        yield HealthFinding("docker", "engine", Health.MISSING, error.cause, error.cure)
        return
    with sandbox:
        detail = f"Docker {sandbox.info['ServerVersion']} limits memory, processes and CPU time."
        yield HealthFinding("docker", "engine", Health.GOOD, detail)
        if sandbox.info.get("MemoryLimit") and not sandbox.info.get("SwapLimit"):
            detail = "The engine cannot limit swap, so a bot can use it beyond its memory limit."
            cure = "Boot with swapaccount=1, or turn swap off."
            yield HealthFinding("docker", "swap", Health.LIMITED, detail, cure)
        if sandbox.tunnelled:
            detail = "Pipes cannot be passed to containers, so each move goes through the engine."
            cure = "For full speed, run on the engine's own Linux host."
            yield HealthFinding("docker", "speed", Health.LIMITED, detail, cure)
        for runtime in RUNTIMES.values():
            if is_untried(runtime.name):
                detail = "Its image is built when first needed."
                yield HealthFinding("docker", runtime.title, Health.UNTRIED, detail)
            else:
                yield self_test(sandbox, runtime)


def examine_local(options: Options) -> Iterator[HealthFinding]:
    try:
        sandbox = LocalSandbox(options)
    except SandboxError as error:
        cure = f"Check that {options.cache} can be written, or set HEGEMON_SANDBOX_CACHE."
        yield HealthFinding("local", "confinement", Health.MISSING, str(error), cure)
        return
    with sandbox:
        yield from _local_guarantees(sandbox)
        for runtime in RUNTIMES.values():
            yield self_test(sandbox, runtime)


def _local_guarantees(sandbox: LocalSandbox) -> Iterator[HealthFinding]:
    if not sandbox.confined:
        cure = f"For now, run only bots that you trust. {how_to_get_bubblewrap()}"
        yield HealthFinding("local", "confinement", Health.MISSING, sandbox.explanation, cure)
        return
    yield HealthFinding("local", "confinement", Health.GOOD, sandbox.explanation)
    detail = "Memory and processes are sampled, not capped, and a bot may use every core."
    yield HealthFinding("local", "limits", Health.LIMITED, detail, "Use Docker for a public site.")
    if not syscalls.available():
        detail = "Without libseccomp, a bot can wake itself on its opponent's time."
        yield HealthFinding("local", "fair play", Health.LIMITED, detail, "Install libseccomp2.")
    if sandbox.walls == "landlock":
        detail = f"A bot can see the host's processes ({sandbox.obstacles.get('bubblewrap')})."
        yield HealthFinding("local", "bubblewrap", Health.LIMITED, detail, how_to_get_bubblewrap())
    if sandbox.walls == "landlock" and not landlock.keeps_signals_in():
        detail = "On this kernel a bot cannot signal its own children."
        yield HealthFinding("local", "signals", Health.LIMITED, detail, "Use bubblewrap, as above.")
    if not Path("/proc/self/schedstat").exists():
        detail = "The kernel does not say how long a bot queued, so overload counts against it."
        cure = "Run no more games at once than there are cores."
        yield HealthFinding("local", "overload", Health.LIMITED, detail, cure)


def self_test(sandbox: Sandbox, runtime: Runtime) -> HealthFinding:
    """Builds and runs a small program that uses the language's JSON library."""

    def finding(health: Health, detail: str, cure: str = "") -> HealthFinding:
        return HealthFinding(sandbox.name, runtime.title, health, detail, cure)

    cure = f"On Debian: apt install {' '.join(runtime.apt)}"
    if sandbox.name == "docker":
        cure = f"Check HEGEMON_DOCKER_BASE_IMAGE and HEGEMON_APT_{runtime.name.upper()}."
    output, log = bytearray(), bytearray()
    try:
        process = sandbox.start(sandbox.build(runtime.self_test), Limits())
        report = run_to_end(process, 20, output.extend, log.extend, b'{"n":1}\n')
    except SandboxError as error:
        return finding(Health.MISSING, error.cause, cure)
    except BuildFailed as error:
        cause = error.output.strip().partition("\n")[0] or error.summary
        return finding(Health.LIMITED, f"Its self-test does not build: {cause}", cure)
    if b"".join(output.split()) != b'{"n":2}':
        cause = log.decode(errors="replace").strip().rpartition("\n")[2] or report.ending.value
        return finding(Health.LIMITED, f"Its self-test fails: {cause}", cure)
    return finding(Health.GOOD, f"Works, with {', '.join(runtime.libraries)}.")
