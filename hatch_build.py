"""Keeps files that git does not track out of the wheel. Hatchling alone reads only .gitignore."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class TrackedFilesOnly(BuildHookInterface):  # type: ignore[type-arg]  # it varies by release
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable" or not Path(self.root, ".git").exists():
            return
        command = ["git", "ls-files", "--others", "--directory", "-z"]
        untracked = os.fsdecode(subprocess.check_output(command, cwd=self.root)).split("\0")
        self.build_config.target_config["exclude"] += [
            "/" + re.sub(r"[^\w/]", r"\\\g<0>", path) for path in untracked if path
        ]
