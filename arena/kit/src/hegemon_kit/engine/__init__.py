"""Hegemon's `engine` package under the kit's name, which a bot's own engine.py cannot hide.

In a bot's copy of the kit, the engine itself takes the place of this folder.
"""

import os

# os.path, because importing pathlib would slow down every bot's start.
_root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
if _root.endswith(os.path.join("arena", "kit", "src")):  # a checkout, not an installed wheel
    _root = os.path.join(_root, os.pardir, os.pardir, os.pardir)
__path__ = [os.path.normpath(os.path.join(_root, "engine"))]
