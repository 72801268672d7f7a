"""One image for each runtime, named by the digest of all that goes into it."""

import collections
import hashlib
import io
import tarfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import docker
from docker.auth import AuthConfig
from docker.credentials import StoreError

from ..cache import exclusive
from ..interface import SandboxError
from ..options import Options
from ..runtimes import RUNTIMES
from .engine import connect, engine_faults

LAUNCHER_PARENT = "/opt/hegemon"
_HERE = Path(__file__).parent


class _NoCredentialHelpers(AuthConfig):
    is_empty = False  # or the SDK would read the config file again


class Image:
    def __init__(self, runtime: str, options: Options) -> None:
        self._title = RUNTIMES[runtime].title
        self._options = options
        pip = options.pip_packages if runtime == "python" else ()
        apt = [*RUNTIMES[runtime].apt, *options.apt_packages.get(runtime, ())]
        self._arguments = {
            "BASE_IMAGE": options.base_image,
            "APT_PACKAGES": " ".join([*apt, "python3-pip"] if pip else apt),
            "PIP_PACKAGES": " ".join(pip),
        }
        self._files = {"Dockerfile": (_HERE / "Dockerfile").read_bytes()}
        for path in sorted((_HERE.parent / "launcher").glob("*.py")):
            self._files[f"launcher/{path.name}"] = path.read_bytes()
        digest = hashlib.sha256(repr((self._arguments, self._files)).encode()).hexdigest()
        self.name = f"hegemon-{runtime}:{digest[:16]}"

    def exists(self, api: docker.APIClient) -> bool:
        with engine_faults("look for an image"):
            return bool(api.images(self.name, quiet=True))

    def ensure(self, api: docker.APIClient, progress: Callable[[str], None]) -> None:
        if self.exists(api):
            return
        progress(f"Building the Docker image for {self._title}. This happens once.")
        with engine_faults("build an image"), exclusive(self._options.cache, self.name):
            if not self.exists(api):
                self._build(api, progress)
        progress(f"The Docker image for {self._title} is ready.")

    def _build(self, api: docker.APIClient, progress: Callable[[str], None]) -> None:
        network = self._options.build_network
        if not network and not any(found["Name"] == "bridge" for found in api.networks()):
            network = "host"
        latest: collections.deque[str] = collections.deque(maxlen=12)
        try:
            events = self._start_build(api, network)
        except StoreError:
            # The config names a helper that is gone, as when Docker Desktop was removed.
            client: Any = api
            client._auth_configs = _NoCredentialHelpers({"auths": client._auth_configs.auths})
            events = self._start_build(api, network)
        for event in events:
            if "errorDetail" in event or "error" in event:
                error = event.get("errorDetail", {}).get("message") or event.get("error", "")
                raise SandboxError(
                    f"Docker could not build the image for {self._title}.",
                    "The build needs the base image (HEGEMON_DOCKER_BASE_IMAGE) and a network "
                    "that reaches Debian's packages (HEGEMON_DOCKER_BUILD_NETWORK=host may help). "
                    "It ended with:\n" + "\n".join([*latest, error]),
                )
            for line in filter(str.strip, event.get("stream", "").splitlines()):
                latest.append(line)
                if line.startswith("Step "):
                    progress(f"{self._title} image: {line.partition(' :')[0].lower()}")
                elif line.startswith("Fetched "):
                    progress(f"{self._title} image: f{line[1:]}")

    def _start_build(self, api: docker.APIClient, network: str | None) -> Any:
        with warnings.catch_warnings(action="ignore"):  # of the same missing helper
            return api.build(
                fileobj=self._context(),
                custom_context=True,
                tag=self.name,
                buildargs=self._arguments,
                network_mode=network,
                rm=True,
                forcerm=True,
                decode=True,
                timeout=900,
            )

    def _context(self) -> io.BytesIO:
        certificates = self._options.pip_certificates
        trusted = certificates.read_bytes() if certificates else b""
        context = io.BytesIO()
        with tarfile.open(fileobj=context, mode="w") as archive:
            for name, content in {**self._files, "pip-certificates.pem": trusted}.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
        context.seek(0)
        return context


def lacks_image(runtime: str, options: Options) -> bool:
    """False too where Docker does not answer, since nothing would be built then."""
    try:
        with connect() as api:
            return not Image(runtime, options).exists(api)
    except SandboxError:
        return False
