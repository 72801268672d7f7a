"""Measures and removes a scratch folder that is an ordinary folder of the host."""

import contextlib
import os
import subprocess

_MAX_FILES = 10_000


def exceeds(folder: str, limit: int) -> bool:
    """Whether the folder holds more than `limit` bytes, or more than can be counted quickly."""
    size = count = 0
    waiting = [folder]
    while waiting:
        with contextlib.suppress(FileNotFoundError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                if size > limit or count > _MAX_FILES:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
    return False


def remove_tree(folder: str) -> None:
    """Unlike shutil.rmtree, this copes with locked folders and with any depth."""
    try:
        os.rmdir(folder)
    except FileNotFoundError:
        pass
    except OSError:
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, check=False)
