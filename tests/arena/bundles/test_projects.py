"""Projects as their languages' tools lay them out."""

import pytest

from .archives import inside, read_folder, zipped
from .promises import check_upload

CODE = b"code\n"
PYTHON = b'if __name__ == "__main__":\n    play()\n'
JAVA = b"class A { public static void main(String[] a) {} }"
GO = b"package main\nfunc main() {}\n"
C = b"int\nmain (void) {}\n"
APPS = {"src/a/App.java": JAVA, "src/a/Train.java": JAVA}
READER = b"process.stdin"
TYPED = {"src/bot.ts": READER, "src/train.ts": READER, "src/types.d.ts": CODE}
CALLER = b"from .main import play\nplay()\n"
SCRIPTS = {"index.js": CODE, "lib/bot.js": CODE}


@pytest.mark.parametrize(
    ("entry", "files"),
    [
        ("src/main.py", {"src/main.py": CODE, "data/book": CODE}),
        ("src/main.cpp", {"src/main.cpp": CODE, "CMakeLists.txt": CODE}),
        ("mybot/main.py", {"mybot/main.py": b"from mybot import a", "mybot/a.py": CODE}),
        ("bot.py", {"bot.py": PYTHON, "test_bot.py": PYTHON, "setup.py": PYTHON, "a.py": CODE}),
        ("bot.py", {"bot.py": PYTHON, "old/main.py": PYTHON, "bot (1).py": PYTHON}),
        ("bot.py", {"bot.py": b"import wire\ninput()", "wire.py": b"sys.stdin"}),
        ("__main__.py", {"__main__.py": CODE, "train.py": PYTHON}),
        (
            "src/b/__init__.py",
            {"src/b/__init__.py": CODE, "pyproject.toml": b'[project.scripts]\nb = "b:main"'},
        ),
        (
            "b/cli.py",
            {
                "b/cli.py": CODE,
                "b/a.py": CODE,
                "pyproject.toml": b'[project.scripts] # all\n# the bot\nb = "b.cli:main"',
            },
        ),
        ("__main__.py", {"__main__.py": CALLER, "main.py": b"def play():\n    input()\n"}),
        ("src/b/main.py", {"src/b/main.py": PYTHON, "build/lib/b/main.py": PYTHON}),
        ("bot.py", {"bot.py": PYTHON, "build/lib/bot.py": PYTHON}),
        ("src/index.js", {"src/index.js": CODE, "src/io.js": CODE, "package.json": b"{}"}),
        ("src/bot.js", {"src/index.js": CODE, "src/bot.js": READER, "package.json": b"{}"}),
        ("src/App.java", {"src/App.java": JAVA, ".mvn/wrapper/MavenWrapperDownloader.java": JAVA}),
        ("index.js", SCRIPTS | {"package.json": b"{}"}),
        ("lib/bot.js", SCRIPTS | {"package.json": b'{"main": "./lib/bot"}'}),
        (
            "lib/bot.js",
            SCRIPTS
            | {"package.json": b'{"main":"index.js","scripts":{"start":"node lib/bot.js"}}'},
        ),
        ("bot.js", {"bot.js": CODE, "jest.config.js": CODE}),
        ("src/bot.ts", TYPED | {"package.json": b'{"scripts": {"start": "tsx src/bot.ts"}}'}),
        ("src/bot.ts", TYPED | {"package.json": b'{"main": "dist/bot.js"}', "pack.js": CODE}),
        ("src/main.ts", TYPED | {"src/main.ts": CODE, "jest.config.js": CODE, "learn.py": CODE}),
        ("dist/main.js", {"dist/main.js": READER, "src/main.ts": READER}),
        ("src/main.py", {"src/main.py": b"open('src/book')", "src/book": CODE}),
        ("src/a/App.java", APPS | {"pom.xml": b"<mainClass>a.App</mainClass>"}),
        ("src/a/App.java", APPS | {"build.gradle.kts": b'mainClass.set("a.App")'}),
        ("cmd/b/main.go", {"cmd/b/main.go": GO, "cmd/c/main.go": GO, "go.mod": b"module a/b"}),
        ("org/example/App.java", {"org/example/App.java": JAVA, "Util.java": CODE}),
        ("examples/main.py", {"examples/main.py": CODE, "lib/a.py": PYTHON}),
        ("play.c", {"play.c": C, "bench.c": C, "cards.c": CODE}),
    ],
)
def test_the_tree_is_kept_and_the_entry_recorded(upload, entry, files):
    bundle = upload(inside("tests/my project/", files))
    assert bundle.entry == entry
    assert read_folder(bundle.folder) == files | {"hegemon.toml": f'entry = "{entry}"\n'.encode()}
    assert check_upload(zipped(files)) == bundle.digest


def test_a_name_counts_for_more_than_a_manifest_and_nothing_is_added(upload):
    files = SCRIPTS | {"main.js": CODE, "package.json": b'{"main": "index.js"}'}
    bundle = upload(files)
    assert (bundle.entry, read_folder(bundle.folder)) == ("main.js", files)


@pytest.mark.parametrize("code", [PYTHON, b"play()\n", b"while True:\n    play()\n"])
def test_a_main_py_that_runs_by_itself_needs_no_caller(upload, code):
    assert upload({"main.py": code, "__main__.py": CALLER}).entry == "main.py"


def test_the_advice_shows_a_line_that_settles_it(upload, refusal):
    files = {"src/agent.py": PYTHON, "learn.py": PYTHON}
    line = refusal(inside("project/", files)).partition("with a line such as: ")[2]
    assert line == 'entry = "src/agent.py"'
    files |= {"hegemon.toml": line.encode(), "main.py": PYTHON}
    bundle = upload(inside("project/", files))
    assert (bundle.entry, read_folder(bundle.folder)) == ("src/agent.py", files)


def test_another_bots_settings_are_only_a_file(upload):
    rival = {"hegemon.toml": b'entry = "a.py"', "a.py": CODE}
    assert upload({"main.py": CODE} | inside("rival/", rival)).entry == "main.py"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (b"entry = main.py", "is not valid TOML"),
        (b"entry = 3", "does not give the entry as text"),
        (b'entry = "../main.py"', '"../main.py", which is not among the files'),
        (b'entry = "hegemon.toml"', "no runtime here"),
    ],
)
def test_a_wrong_line_is_explained(refusal, line, expected):
    assert expected in refusal({"main.py": CODE, "hegemon.toml": line})


def test_the_record_counts_towards_the_file_limit(refusal):
    assert "limit of 2 files" in refusal({"src/main.py": CODE, "book": CODE}, files=2)


def test_typescript_beside_a_bot_in_another_language_is_only_a_file(upload):
    assert upload({"bot.py": PYTHON, "viewer/main.ts": CODE}).entry == "main.py"


def test_a_config_file_is_never_the_entry(refusal):
    assert "no runtime here" in refusal({"jest.config.js": CODE, "src/index.kt": CODE})


@pytest.mark.parametrize(("part", "runtime"), [(b'extern "C" int f();', "cpp"), (CODE, "c")])
def test_c_gets_a_cpp_compiler_if_it_has_parts_that_need_one(upload, part, runtime):
    assert upload({"main.c": C, "part.cpp": part}).runtime == runtime


@pytest.mark.parametrize("spell", [str.title, str.upper])
@pytest.mark.parametrize(
    ("name", "content", "entry"),
    [
        ("hegemon.toml", b'Entry = "b.py"', "b.py"),
        ("package.json", b'{"main": "b.js"}', "b.js"),
        ("pyproject.toml", b'[project.scripts]\nbot = "b:main"', "b.py"),
        ("pom.xml", b"<mainClass>b</mainClass>", "b.java"),
    ],
)
def test_a_projects_file_is_found_in_any_letter_case(upload, spell, name, content, entry):
    bundle = upload({spell(name): content, entry: b"one", entry.replace("b", "a"): b"other"})
    assert bundle.entry == entry
    assert (bundle.folder / name).exists()
