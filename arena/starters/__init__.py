"""A first bot in each language. These play any game; a game's `starters/` may have better."""

import io
import zipfile
from pathlib import Path
from typing import NamedTuple

from arena.bundles import settings_file
from arena.bundles.languages import ENTRIES
from arena.games import find_game

_BUILD_OUTPUT = {"__pycache__", ".DS_Store", "node_modules", "target"}
# For languages that have no JSON of their own. Every game's starter can use the same reader.
JSON_READERS = Path(__file__).parent / "json"
_READER_MARK = b"// `hegemon new` puts a JSON reader here.\n"
# A game's starter may have this comment after `choose`, in place of a protocol loop of its own.
_PROTOCOL_MARK = b"`hegemon new` puts the protocol here."
_PROTOCOL_START = b"The protocol: "


class Starter(NamedTuple):
    title: str
    source: str
    """The file that holds `choose`. Uploaded alone, it is a whole bot too."""
    package: str = ""
    """The Debian package that it needs beyond the toolchain."""


LANGUAGES = {
    "python": Starter("Python", "main.py"),
    "javascript": Starter("JavaScript", "main.js"),
    "typescript": Starter("TypeScript", "main.ts"),
    "c": Starter("C", "main.c"),
    "cpp": Starter("C++", "main.cpp", "nlohmann-json3-dev"),
    "rust": Starter("Rust", "src/main.rs"),
    "go": Starter("Go", "main.go"),
    "java": Starter("Java", "Main.java"),
}


def offered(game: str) -> dict[str, Starter]:
    """By language. Only the game itself can have starters that read its plain text."""
    if not find_game(game).speaks_text:
        return LANGUAGES
    return {name: LANGUAGES[name]._replace(package="") for name in own_starters(game)}


def starter_files(language: str, game: str) -> dict[str, bytes]:
    """By relative path, the source first."""
    source, folder = LANGUAGES[language].source, own_starters(game).get(language)
    generic = files_in(Path(__file__).parent / language)
    files = {source: b""} | (files_in(folder) if folder else generic)
    if _PROTOCOL_MARK in files[source]:
        protocol = generic[source][generic[source].index(_PROTOCOL_START) :].rstrip()
        files = {source: b""} | generic | files
        files[source] = files[source].replace(_PROTOCOL_MARK, protocol)
    if (reader := JSON_READERS / language).is_file():
        files[source] = files[source].replace(_READER_MARK, reader.read_bytes())
    return _with_game(files, game)


def _with_game(files: dict[str, bytes], game: str) -> dict[str, bytes]:
    lines = files.get(settings_file.NAME, b"").decode().splitlines(keepends=True)
    others = "".join(line for line in lines if not settings_file.has_line(line, "game"))
    return files | {settings_file.NAME: f'game = "{find_game(game).name}"\n{others}'.encode()}


def own_starters(game: str) -> dict[str, Path]:
    """By language, those in the game's folder."""
    game_folder = find_game(game).folder
    folders = {name: Path(game_folder, "starters", name) for name in LANGUAGES if game_folder}
    return {
        name: path for name, path in folders.items() if (path / LANGUAGES[name].source).is_file()
    }


def search_starters(game: str) -> dict[str, Path]:
    """By language, the game's starters that look ahead."""
    game_folder = find_game(game).folder
    folders = {name: Path(game_folder or "", "starters", "search", name) for name in LANGUAGES}
    return {name: folder for name, folder in folders.items() if game_folder and folder.is_dir()}


def search_starter_files(language: str, game: str) -> dict[str, bytes]:
    """With the game's model in C, except for Python, whose kit has it."""
    folder = search_starters(game)[language]
    model = {} if language == "python" else files_in(folder.parents[2] / "native")
    sources = {f"native/{name}": data for name, data in model.items() if not name.endswith(".py")}
    return _with_game(files_in(folder) | sources, game)


def files_in(folder: Path) -> dict[str, bytes]:
    found = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    names = [path.as_posix() for path in found if not _BUILD_OUTPUT.intersection(path.parts)]
    return {name: (folder / name).read_bytes() for name in names}


def starter_zip(language: str, game: str) -> bytes:
    """The same bytes each time. It unpacks to one folder, and can be uploaded as it is."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in starter_files(language, game).items():
            header = zipfile.ZipInfo(f"{language}-bot/{name}")
            header.external_attr = 0o100644 << 16
            archive.writestr(header, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def write_starter(language: str, folder: Path, game: str, *, search: bool = False) -> None:
    """Raises FileExistsError, having written nothing, if the folder already holds a bot."""
    files = (search_starter_files if search else starter_files)(language, game)
    for name in (*files, *ENTRIES.values(), "Cargo.toml"):
        if (folder / name).exists() or (folder / name).is_symlink():
            raise FileExistsError(None, None, str(folder / name))
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("xb") as file:
            file.write(data)
