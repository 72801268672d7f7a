"""A folder of tiny wheels, which pip takes for its only index."""

import os
import zipfile


class PackageIndex:
    def __init__(self, folder, monkeypatch):
        self.folder, self._patch = folder, monkeypatch
        folder.mkdir()
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("PIP_NO_INDEX", "1")
        monkeypatch.setenv("PIP_FIND_LINKS", str(folder))

    def publish(self, name, version, needs=(), tag="py3-none-any"):
        about = f"{name}-{version}.dist-info"
        metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        metadata += [f"Requires-Dist: {line}" for line in needs]
        with zipfile.ZipFile(self.folder / f"{name}-{version}-{tag}.whl", "w") as wheel:
            wheel.writestr(f"{name}/__init__.py", f"version = {version!r}\n")
            wheel.writestr(f"{about}/METADATA", "\n".join(metadata) + "\n")
            wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{about}/RECORD", "")

    def move_to(self, url):
        self._patch.delenv("PIP_NO_INDEX")
        self._patch.delenv("PIP_FIND_LINKS")
        self._patch.setenv("PIP_INDEX_URL", url)
        self._patch.setenv("no_proxy", "127.0.0.1")
