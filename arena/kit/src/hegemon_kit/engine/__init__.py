"""Hegemon's `engine` package under the kit's name, which a bot's own engine.py cannot hide.

In a bot's copy of the kit, the engine itself takes the place of this folder.
"""

import os
import sys
from importlib.machinery import PathFinder

import hegemon_old_names

# os.path, because importing pathlib would slow down every bot's start.
_root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
if _root.endswith(os.path.join("arena", "kit", "src")):  # a checkout, not an installed wheel
    _root = os.path.join(_root, os.pardir, os.pardir, os.pardir)
__path__ = [os.path.normpath(os.path.join(_root, "engine"))]

hegemon_old_names.install()
_found = getattr(sys.modules.get("engine"), "__spec__", None) or PathFinder.find_spec("engine")
if _found and os.path.realpath(_found.origin or "") == os.path.realpath(
    f"{__path__[0]}/__init__.py"
):
    hegemon_old_names.share_engine()
