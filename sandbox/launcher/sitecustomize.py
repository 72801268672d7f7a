"""Turns a Python that is starting up into a fork server. Only a fork server imports this file.

Python imports `sitecustomize` before it puts the program's folder on its path. So the server waits
here, with no code of the program loaded. Each fork returns from here, and Python itself goes on to
run the program: its arguments, tracebacks and exit are those of any other start.
"""

import os
import sys


def _serve() -> None:
    from importlib import import_module
    from importlib.util import module_from_spec, spec_from_file_location

    folder = sys.path.pop(0)
    spec = spec_from_file_location("launcher", f"{folder}/__init__.py")
    assert spec
    sys.modules["launcher"] = module_from_spec(spec)
    server = import_module("launcher.preloading")
    for name in [name for name in sys.modules if name.partition(".")[0] == "launcher"]:
        del sys.modules[name]
    server.return_in_each_fork()


try:
    _serve()
except BaseException:
    os._exit(1)  # Python would go on to the program, and run it in the server.

del sys.modules["sitecustomize"]
__import__("sitecustomize")  # the program's own
