"""Opens the user's own browser."""

import shutil
import subprocess
import webbrowser
from pathlib import Path


def open_in_browser(page: Path | str) -> bool:
    """`page` is a file or an address. Returns whether a browser was started."""
    if shutil.which("wslpath") and (explorer := shutil.which("explorer.exe")):
        # In WSL the browser is a Windows program, which has its own name for a Linux file.
        if isinstance(page, Path):
            page = subprocess.check_output(["wslpath", "-w", page], text=True).rstrip("\n")
        subprocess.run([explorer, page], check=False)  # it exits with 1 even when it works
        return True
    return webbrowser.open(page.as_uri() if isinstance(page, Path) else page)
