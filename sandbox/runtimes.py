"""The languages. Each says what to install, how to build and how to run.

A build script runs in the sandbox, in the entry's read-only folder. It has the entry's name in
$ENTRY, the way to the source's top in $TOP and scratch space in $TMPDIR. `list_files` prints all
paths from the top, and `enter_copy` moves to a writable copy. What the script leaves in $OUT is
laid over the entry's folder, where the program then runs. In `run` and `environment`, {entry} is
the entry's name and {heap} a share of the memory limit.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from .interface import Source

_RECIPES = Path(__file__).parent / "recipes"
_WHOLE_WRITES = {"PYTHONPATH": ".build"}  # where whole-writes.sh leaves its module
# Each would start a thread for every core of the host.
_THREADED_LIBRARIES = ("OPENBLAS", "OMP", "MKL", "NUMBA", "ORT_INTRA_OP", "ORT_INTER_OP")


@dataclass(frozen=True)
class Runtime:
    name: str
    title: str
    entry: str
    """The usual name of a program's entry."""
    libraries: tuple[str, ...]
    """What a program may import in Docker."""
    apt: tuple[str, ...]
    tools: tuple[str, ...]
    """The commands that a host needs for the local back end."""
    run: tuple[str, ...] = ("./.build/program",)
    environment: Mapping[str, str] = field(default_factory=dict)
    locate: tuple[str, ...] = ()
    """Prints the toolchain's folder, for hosts whose commands are a version manager's shims."""
    aborts_on_full_heap: bool = False
    """Whether SIGABRT is how its virtual machine reports that {heap} is used up."""
    shared_script: str = ""
    """A file that goes before the build script, and that other runtimes use too."""

    @property
    def build_script(self) -> str:
        names = filter(None, (self.shared_script, f"{self.name}/build.sh"))
        return "".join((_RECIPES / name).read_text(encoding="utf-8") for name in names)

    @property
    def self_test(self) -> Source:
        """A program that reads {"n":1} and answers {"n":2}, with the language's JSON library."""
        return Source(_RECIPES / self.name / "self-test", self.name, self.entry)


_NODE = ("node", "--max-old-space-size={heap}", "--stack-size=30000", "--v8-pool-size=1")
_JAVASCRIPT = Runtime(
    name="javascript",
    title="JavaScript",
    entry="main.js",
    libraries=("Node's built-in modules",),
    apt=("nodejs",),
    tools=("node",),
    run=(*_NODE, "./{entry}"),
    environment={"NODE_PATH": "/usr/share/nodejs"},
    aborts_on_full_heap=True,
    locate=("node", "-p", "path.resolve(process.execPath, '../..')"),
)

RUNTIMES = {
    runtime.name: runtime
    for runtime in (
        Runtime(
            name="python",
            title="Python",
            entry="main.py",
            libraries=("the standard library", "numpy", "msgspec"),
            apt=("libopenblas0-pthread", "python3-numpy", "python3-msgspec"),
            tools=(),
            run=("python3", "-B", "-s", "-u", "-X", "utf8", "./__entry__.pyc"),
            environment={
                "PYTHONPATH": ".build:.build/packages",
                "JOBLIB_MULTIPROCESSING": "0",
                **{f"{library}_NUM_THREADS": "1" for library in _THREADED_LIBRARIES},
            },
            shared_script="whole-writes.sh",
        ),
        _JAVASCRIPT,
        replace(
            _JAVASCRIPT,
            name="typescript",
            title="TypeScript",
            entry="main.ts",
            apt=("nodejs", "esbuild"),
            tools=("node", "esbuild"),
            run=(*_NODE, "--enable-source-maps", "./__entry__.cjs"),
        ),
        Runtime(
            name="c",
            title="C",
            entry="main.c",
            libraries=("the standard library", "cJSON (<cjson/cJSON.h>)"),
            apt=("gcc", "libc6-dev", "libcjson-dev"),
            tools=("cc",),
            shared_script="c-family.sh",
        ),
        Runtime(
            name="cpp",
            title="C++",
            entry="main.cpp",
            libraries=("the standard library", "nlohmann/json (<nlohmann/json.hpp>)"),
            apt=("g++", "nlohmann-json3-dev"),
            tools=("c++",),
            shared_script="c-family.sh",
        ),
        Runtime(
            name="rust",
            title="Rust",
            entry="main.rs",
            libraries=("the standard library", "serde", "serde_json", "rand 0.8"),
            apt=("cargo", "librust-serde-json-dev", "librust-serde-derive-dev", "librust-rand-dev"),
            tools=("rustc", "cargo", "cc"),
            locate=("rustc", "--print", "sysroot"),
        ),
        Runtime(
            name="go",
            title="Go",
            entry="main.go",
            libraries=("the standard library",),
            apt=("golang-go",),
            tools=("go",),
            environment={"GOMAXPROCS": "2", "GOMEMLIMIT": "{heap}MiB"},
            locate=("go", "env", "GOROOT"),
        ),
        Runtime(
            name="java",
            title="Java",
            entry="Main.java",
            libraries=("the standard library", "Gson (com.google.gson)"),
            apt=("default-jdk-headless", "libgoogle-gson-java"),
            tools=("java", "javac"),
            run=(
                *("java", "-Xmx{heap}m", "-Xss32m"),
                *("-XX:+UseSerialGC", "-XX:ActiveProcessorCount=1"),
                *("-XX:-UsePerfData", "-XX:OnOutOfMemoryError=kill -ABRT %p", "@.build/arguments"),
            ),
            aborts_on_full_heap=True,
        ),
        Runtime(
            name="shell",
            title="Shell",
            entry="run.sh",
            libraries=("bash", "coreutils", "awk", "jq", "perl", "python3"),
            apt=("jq",),
            tools=("bash",),
            run=("bash", "./{entry}"),
            environment={"PYTHONUNBUFFERED": "1", **_WHOLE_WRITES},
            shared_script="whole-writes.sh",
        ),
    )
}
