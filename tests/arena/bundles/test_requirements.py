import pytest

from arena.bundles.requirements import read_requirements, with_defaults

OFFERED = ("scipy", "scikit-learn")


def read(folder, content, name="requirements.txt", entry="main.py"):
    (folder / entry).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_requirements(folder, entry, OFFERED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("requirements.txt", "# mine\n\n SciPy == 1.14  # fast\nscikit_learn\nhegemon"),
        ("Requirements.txt.txt", "scipy==1.14\r\nsklearn\r\n".encode("utf-16")),
        ("requirements.txt", "scipy==1.14+cpu \\\n  --hash=sha256:00 \\\n  --hash=a:1\nsklearn"),
        ("pyproject.toml", '\ufeff[project]\ndependencies = ["scipy==1.14", "scikit-learn"]'),
    ],
)
def test_requirements_are_read_as_tools_and_editors_write_them(tmp_path, name, content):
    found = read(tmp_path, content, name, "src/main.py")
    assert found.lines == ["scipy==1.14", "scikit-learn"]
    assert found.notes(OFFERED, ["scipy==1.14.0", "scikit-learn==1.7"]) == ()


@pytest.mark.parametrize(
    "line",
    [
        *("./lib", "-e .", "-r other.txt", "--index-url=elsewhere", "scipy @ file:///lib"),
        *("git+ssh://elsewhere/x", "scipy.whl", "scipy===/../lib", "scipy=1.14", "pandas==2.2"),
    ],
)
def test_a_line_that_is_not_allowed_is_reported_and_the_others_count(tmp_path, line):
    found = read(tmp_path, f"{line}\nscikit-learn")
    assert found.lines == ["scikit-learn"]
    [note] = found.notes(OFFERED, ["scikit-learn==1.7"])
    assert f'"{line}"' in note


def test_notes_say_what_was_installed_instead(tmp_path):
    found = read(tmp_path, "scipy[dev]==0.9\nscikit-learn\njoblib")
    extra, other_version, none = found.notes(OFFERED, ["scipy==1.14", "joblib==1.4"])
    assert '"[dev]"' in extra
    assert 'scipy 1.14 is installed, because "scipy==0.9" has no wheel' in other_version
    assert "Not installed: scikit-learn" in none


def test_a_broken_pyproject_is_reported(tmp_path):
    [note] = read(tmp_path, "[project", "pyproject.toml").notes(OFFERED, [])
    assert "pyproject.toml cannot be read" in note


def test_a_bots_own_version_of_a_games_package_counts():
    assert with_defaults(["open-spiel==1"], ["open_spiel==2", "scipy"]) == (
        "open-spiel==1",
        "scipy",
    )
