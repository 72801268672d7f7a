"""Sources as people write them, in each language, with Docker's toolchains and with the host's."""

import shutil

import pytest

from sandbox.interface import BuildFailed, Ending, Limits, run_to_end
from sandbox.runtimes import RUNTIMES
from tests.sandbox.back_ends import only
from tests.services import missing

pytestmark = [pytest.mark.services, pytest.mark.timeout(600), only("docker", "best local")]

JAVA_MAIN = "public static void main(String[] arguments)"
PROGRAMS = {
    "javascript with a module": {
        "main.js": "console.log(require('./lib/word') + require('fs').readFileSync('data.txt'))",
        "lib/word.js": "module.exports = 'o'",
        "data.txt": "k",
    },
    "javascript under any name": {"-私の bot.js": "\ufeffconsole.log('ok')\r\n"},
    "typescript with paths and an enum": {
        "src/index.ts": 'import { Word } from "@lib/word";\nimport type { A } from "absent";\n'
        "if (require.main === module) console.log(Word.Good as string);",
        "lib/word.ts": 'export enum Word { Good = "ok" }',
        "tsconfig.json": '{"compilerOptions": {"baseUrl": ".", "paths": {"@lib/*": ["lib/*"]},}}',
    },
    "typescript as a module": {
        "main.ts": 'import { readFile } from "fs/promises";\nimport { O } from "./o.js";\n'
        'console.log(O + (await readFile(new URL("k", import.meta.url))));',
        "o.ts": 'export const O: string = "o";',
        "k": "k",
    },
    "cpp with definitions from cmake": {
        "main.cpp": "#include <cstdio>\n#ifndef WRONG\n"
        "int main() { std::puts(WORD + SKIP); }\n#endif",
        "CMakeLists.txt": "add_definitions(-DSKIP=1)\n"
        "if (WIN32)\nadd_definitions(-DWRONG)\nendif()\n"
        'target_compile_definitions(bot\r\n  PRIVATE WORD="_ok") # (WRONG)\n'
        "target_compile_definitions(bot_tests PRIVATE WRONG)",
    },
    "python that searches its folders": {
        "src/main.py": "import glob\n"
        "print(*(open(p).read() for p in glob.glob('**/*.txt', recursive=True)))",
        "src/word.txt": "ok",
        "other": "",
    },
    "c in several files": {
        "main.c": '#include <stdio.h>\n#include "k.c"\nchar o(void);\n'
        'int main(void) { printf("%c%c\\n", o(), k()); }',
        "src/an o.c": "#include <math.h>\ndouble x = 12321; char o(void) { return sqrt(x); }",
        "k.c": "char k(void) { return 'k'; }",
        "tests.c": "int main(void) { return 1; }",
    },
    "c that never flushes": {
        "-私の bot.c": "\ufeff#include <stdio.h>\r\n#include <unistd.h>\r\n"
        'int main(void) { puts("ok"); _exit(0); }'
    },
    "cpp in several files": {
        "main.cpp": "#include <cstdio>\nconst char *word();\nint main() { std::puts(word()); }",
        "word.cc": 'const char *word() { return "ok"; }',
    },
    "rust under any name": {"私の bot.rs": '\ufefffn main() { println!("ok") }\r\n'},
    "rust with cargo": {
        "Cargo.toml": '[package]\nname = "my-bot"\nversion = "0.1.0"\nedition = "2021"',
        "src/main.rs": 'mod word;\nfn main() { println!("{}", word::WORD) }',
        "src/word.rs": 'pub const WORD: &str = "ok";',
    },
    "go in several files": {
        "main.go": "package main\nfunc main() { println(word) }",
        "word.go": 'package main\nconst word = "ok"',
    },
    "go under any name": {
        "_私の bot_test.go": '\ufeffpackage main\r\nfunc main() { println("ok") }'
    },
    "java in several files": {
        "Main.java": f"public class Main {{ {JAVA_MAIN} {{ System.out.println(lib.Word.OK); }} }}",
        "Bench.java": f"class Bench {{ {JAVA_MAIN} {{}} }}",
        "lib/Word.java": 'package lib; public class Word { public static String OK = "ok"; }',
    },
    "java under any name": {
        "my bot (1).java": "\ufeffpackage my.bots;\r\n// 私の\r\npublic final class Clever\r\n"
        f'{{ {JAVA_MAIN} {{ System.out.println("ok"); }} }}'
    },
    "java with no public class": {
        "bot.java": f'class Player {{ {JAVA_MAIN} {{ System.out.println("ok"); }} }}'
    },
    "python in a folder": {
        "src/main.py": "import os, lib.word\n"
        "top = os.path.dirname(os.path.dirname(__file__))\n"
        "paths = ['../data/k', 'data/k', top + '/data/k', 'own', 'src/own']\n"
        "print(lib.word.O + ''.join({open(path).read() for path in paths}))",
        "src/own": "k",
        "own": "the nearer file wins",
        "lib/word.py": "O = 'o'",
        "data/k": "k",
    },
    "python in a package": {
        "src/bot/bot.py": "from .word import O\nfrom bot import K\nprint(O + K)",
        "src/bot/word.py": "O = 'o'",
        "src/bot/__init__.py": "K = 'k'",
    },
    "python that is itself a package": {
        "main.py": "from . import word\nprint(word.OK)",
        "word.py": "OK = 'ok'",
    },
    "python with a script": {
        "src/bot/__init__.py": "def main(): print('ok')",
        "pyproject.toml": '[project.scripts]\nbot = "bot:main"',
    },
    "python with a comment above its script": {
        "src/bot/__init__.py": "def main(): print('ok')",
        "pyproject.toml": '[project.scripts]\n# plays\nbot = "bot:main"',
    },
    "python that imports its project from src": {
        "main.py": "import sys\nsys.path.append('lib')\nimport k, word.o\nprint(word.o.O + k.K)",
        "src/word/o.py": "O = 'o'",
        "src/k.py": "K = 'it hides what the bot found before'",
        "lib/k.py": "K = 'k'",
        "pyproject.toml": "",
    },
    "javascript that recurses deeply": {
        "main.js": "const down = n => n && 1 + down(n - 1); down(1e5); console.log('ok')"
    },
    "c that recurses deeply": {
        "main.c": "#include <stdio.h>\n"
        "int down(int n) { volatile char a[999]; a[n % 999] = 0;\n"
        "return n && down(n - 1) + a[0]; }\n"
        'int main(void) { down(30000); puts("ok"); }'
    },
    "cpp among tests and copies": {
        "my src/main.cpp": '#include <cstdio>\n#include <tiny.h>\nextern "C" char k();\n'
        'int main() { std::printf("%c%c\\n", o(), k()); }',
        "third party/tiny/tiny.h": "char o();",
        "lib/o.cpp": "char o() { return 'o'; }",
        "lib/o_old.cpp": "char o() { return '?'; }",
        "lib/k.c": "char k(void) { char new = 'k'; return new; }",
        "checks.cpp": '#include <gtest/gtest.h>\n#include "lib/k.c"',
        "train.cpp": "auto\nmain() -> int {}",
    },
    "cpp with a main in c": {
        "main.c": "int puts(const char *); char *word(void); int main(void) { puts(word()); }",
        "word.cpp": 'extern "C" char *word() { return new char[3]{"ok"}; }',
    },
    "rust that expects all files in one folder": {
        "src/main.rs": 'fn main() { println!("{}", include_str!("data/word")) }',
        "data/word": "ok",
    },
    "rust with a vendored crate and two programs": {
        "Cargo.toml": '[package]\nname = "bot"\nversion = "0.1.0"\nedition = "2021"\n'
        'default-run = "play"\n[dev-dependencies]\nabsent = "1"\n[dependencies]\nword = "1"',
        "src/bin/play.rs": 'fn main() { println!("{}", word::OK) }',
        "src/bin/train.rs": "does not compile",
        "vendor/word/Cargo.toml": '[package]\nname = "word"\nversion = "1.0.0"',
        "vendor/word/src/lib.rs": 'pub const OK: &str = "ok";',
        "vendor/word/.cargo-checksum.json": '{"files": {}}',
    },
    "go in cmd, for a newer go": {
        "cmd/bot/main.go": 'package main\nimport "a.test/bot"\nfunc main() { println(bot.OK) }',
        "cmd/bot/train.go": "package main\nfunc main() {}",
        "word.go": 'package bot\nconst OK = "ok"',
        "go.mod": "module a.test/bot\n\ngo 1.99.1\n\ntoolchain go1.99.2\n",
    },
    "java as maven lays it out": {
        "src/main/java/a/App.java": f"package a;\nclass App {{ {JAVA_MAIN} throws Exception {{ "
        'App.class.getResourceAsStream("/word").transferTo(System.out); new b.App(); } }',
        "src/main/java/b/App.java": f"package b;\npublic class App {{ {JAVA_MAIN} {{}} }}",
        "src/main/java/b/App - Copy.java": "package b;\npublic class App {}",
        "src/main/java/b/Checks.java": "import org.junit.Test;",
        "src/main/resources/word": "ok\n",
    },
    "shell saved on windows": {
        "run.sh": "\ufeff#!/bin/sh\r\nexec ./helper\r\n",
        "helper": "#!/bin/sh\necho ok > /dev/stdout",
    },
}


@pytest.fixture(autouse=True)
def toolchain(sandbox, request):
    runtime = RUNTIMES[request.node.callspec.params["case"].split()[0]]
    if sandbox.name == "local" and not all(map(shutil.which, set(runtime.tools) - {"esbuild"})):
        missing(f"{runtime.title} is not installed on this host")


@pytest.mark.parametrize("case", PROGRAMS)
def test_it_builds_and_runs_within_the_default_limits(run, case):
    assert run(case.split()[0], PROGRAMS[case]) == "ok\n"


@pytest.mark.parametrize("case", ["rust"])
def test_crates_may_be_named_in_a_newer_release_than_the_images(sandbox, run, case):
    if sandbox.name == "local":
        pytest.skip("only the image is sure to have Debian's crates")
    files = {
        "Cargo.toml": '[package]\nname = "bot"\nversion = "1.0.0"\nedition = "2024"\n'
        '[dependencies]\nserde = { version = "1.0.999", features = ["derive"] }\n'
        'serde_json = "1.0.999"\nrand = "0.8.99"',
        "src/main.rs": 'fn main() { println!("{}", serde_json::json!([1])) }',
    }
    assert run(case, files) == "[1]\n"


@pytest.mark.parametrize("case", RUNTIMES)
def test_the_compilers_message_reaches_the_author(build, case):
    entry = RUNTIMES[case].entry
    with pytest.raises(BuildFailed, match="does not compile") as failure:
        build(case, {entry: "this is ) not a program\n"})
    assert entry in failure.value.output


@pytest.mark.parametrize("case", ["c"])
def test_a_stale_copy_does_not_stand_in_for_a_broken_file(build, case):
    files = {"src/main.c": "int f(void); int main(void) { return f(); }", "f.c": "broken"}
    with pytest.raises(BuildFailed) as failure:
        build(case, files | {"f_old.c": "int f(void) { return 0; }"})
    assert "../f.c" in failure.value.output


@pytest.mark.parametrize("case", ["c"])
def test_a_compiler_cannot_read_the_hosts_files(build, case, tmp_path):
    (tmp_path / "secret.h").write_text("int main(void) { return 0; }")
    with pytest.raises(BuildFailed) as failure:
        build(case, {"main.c": f'#include "{tmp_path}/secret.h"'})
    assert "secret.h" in failure.value.output


@pytest.mark.parametrize("case", ["javascript", "java"])
def test_a_full_heap_counts_as_lack_of_memory(sandbox, build, case):
    code = {
        "javascript": "const all = []; for (let n = 0; n < 50; n++) all.push(Array(1e6).fill(n))",
        "java": f"class Main {{ {JAVA_MAIN} {{ var all = new long[50][1000000]; }} }}",
    }[case]
    process = sandbox.start(build(case, {RUNTIMES[case].entry: code}), Limits())
    assert run_to_end(process, 60, len, len).ending is Ending.OUT_OF_MEMORY


@pytest.mark.parametrize("case", ["c"])
def test_a_binary_that_cannot_be_run_is_its_authors_failure(sandbox, build, case):
    program = build(case, {"main.c": "int main(void) { return 0; }"})
    (program.folder / ".build/program").write_text("what a build script may leave")
    report = run_to_end(sandbox.start(program, Limits()), 60, len, len)
    assert (report.ending, report.code) == (Ending.EXITED, 126)
