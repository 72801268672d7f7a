"""From an upload to its first stored game, in Docker: `python -m benchmarks.first_game`.

Cold is a site that has never seen the packages, with pip's own cache off. Cached is a second,
different bot with the same requirements. The Python image is built already.
"""

import io
import tempfile
import time
import zipfile
from pathlib import Path

from tests.site import Person, Site
from tests.waiting import wait_until

from .ratios import print_head, row
from .sandbox_cost import BOT

IMPORTS = {"": "json", "scikit-learn": "sklearn.linear_model", "onnxruntime": "onnxruntime"}


def seconds_to_first_game(site: Site, author: Person, name: str, package: str) -> float:
    with zipfile.ZipFile(upload := io.BytesIO(), "w") as archive:
        archive.writestr("main.py", f"import {IMPORTS[package]}  # {name}\n{BOT}")
        archive.writestr("requirements.txt", package)
    started = time.monotonic()
    files = {"file": ("bot.zip", upload.getvalue())}
    bot = author.request("POST", "/bots", data={"name": name}, files=files).json()["id"]
    wait_until(lambda: site.query(f"SELECT id FROM matches_seat WHERE bot_id = {bot}"), 900)
    return time.monotonic() - started


def main() -> None:
    print_head("requirements.txt", "Cold, seconds", "Cached, seconds")
    for package in IMPORTS:
        with tempfile.TemporaryDirectory() as folder, Site(Path(folder), SANDBOX="docker") as site:
            site.environment["PIP_NO_CACHE_DIR"] = "1"
            site.serve()
            author = site.add_user("author")
            wait_until(lambda site=site: "Bots run in Docker" in site.output, 900)
            times = [seconds_to_first_game(site, author, name, package) for name in ("a", "b")]
        print(row(package or "empty", *(f"{seconds:.0f}" for seconds in times)), flush=True)


if __name__ == "__main__":
    main()
