"""Detects a file's language from its name or, failing that, from its text."""

import re

RUNTIMES = {
    ".py": "python",
    ".pyw": "python",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".c": "c",
    ".cpp": "cpp",
    ".cc": "cpp",
    ".cxx": "cpp",
    ".c++": "cpp",
    ".rs": "rust",
    ".go": "go",
    ".java": "java",
    ".sh": "shell",
    ".bash": "shell",
}
"""By suffix."""

ENTRIES = {
    "python": "main.py",
    "javascript": "main.js",
    "typescript": "main.ts",
    "c": "main.c",
    "cpp": "main.cpp",
    "rust": "main.rs",
    "go": "main.go",
    "java": "Main.java",
    "shell": "run.sh",
}

OTHER_LANGUAGES = {
    *(".bat", ".cs", ".dart", ".hs", ".jl", ".kt", ".lua", ".ml", ".php", ".pl", ".ps1", ".r"),
    *(".rb", ".scala", ".swift", ".zig"),
}

_INTERPRETER = re.compile(r"#!.{0,80}?\b(python|pypy|node|(?:ba|da)?sh\b)")
_INTERPRETERS = {"python": ".py", "pypy": ".py", "node": ".js"}

# Lines that only one of the languages would hold.
_TELLTALES = {
    suffix: re.compile(pattern)
    for suffix, pattern in {
        ".py": r"import [\w.]+( as \w+)?(, ?[\w.]+)* *(#.*)?$|from [\w.]+ import |def \w+\(.*:$",
        ".js": r"(const|let|var) .*\brequire\(|import .* from ['\"]|.*\bprocess\.stdin\b",
        ".c": r"# ?include ?[<\"]",
        ".rs": r"(pub )?fn main\(",
        ".go": r"package main *(//.*)?$",
        ".java": r".*\bstatic (public )?void main ?\((final )?String",
    }.items()
}
_CPP = re.compile(r"\bstd::|\busing namespace\b|# ?include ?<(\w+|bits/stdc\+\+\.h|[\w/]+\.hpp)>")
_LONGEST_LINE_READ = 200

_JAVA_NOISE = re.compile(
    r'//.*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"""|\Z)|"(?:\\.|[^"\n])*"?|\'\\?.\''
)
_JAVA_STRUCTURE = re.compile(
    r"[{}]|\b(?P<public>public\s+(?:(?:final|abstract)\s+)?)?"
    r"(?:class|record|enum|interface)\s+(?P<name>\w{1,60})|\b(?P<main>void\s+main)\b"
)


def suffix_of(path: str) -> str:
    name = path.rpartition("/")[2]
    return name[name.rfind(".") :].lower() if "." in name else ""


def buried_suffix(path: str) -> str | None:
    """The source suffix in `bot.py.txt` or `bot.py (1)`, as editors and browsers name files."""
    name = re.sub(r"(?:\.txt| ?\(\d+\)|\.\d+| )+\Z", "", path[-40:].lower())
    return suffix_of(name) if suffix_of(name) in RUNTIMES else None


def suffix_by_content(text: str) -> str | None:
    """The suffix that the text should have, if it points to exactly one language."""
    if text.startswith("#!"):
        match = _INTERPRETER.match(text)
        return _INTERPRETERS.get(match[1], ".sh") if match else None
    lines = [line.strip()[:_LONGEST_LINE_READ] for line in text.split("\n")]
    found = [suffix for suffix, telltale in _TELLTALES.items() if any(map(telltale.match, lines))]
    if found == [".c"] and _CPP.search(text):
        return ".cpp"
    return found[0] if len(found) == 1 else None


def java_class(text: str) -> str:
    """The class that a lone Java file must be named after: the public one, or that with main."""
    depth, current, with_main = 0, "Main", None
    for token in _JAVA_STRUCTURE.finditer(_JAVA_NOISE.sub(" ", text)):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if token["name"] and depth == 0:
            current = token["name"]
            if token["public"]:
                return current
        elif token["main"] and depth == 1:
            with_main = with_main or current
    return with_main or "Main"
