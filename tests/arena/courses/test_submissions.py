import os

from arena.courses.submissions import find_submissions


def names_in(folder, *files):
    for name in files:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("print()")
    return sorted(submission.name for submission in find_submissions(folder, folder / "out"))


def test_files_and_folders_are_named_by_their_stems_and_junk_is_not_entered(tmp_path):
    junk = [".DS_Store", "__MACOSX/._a.py", "Thumbs.db", "a.py~", ".git/HEAD", "out/report.txt"]
    bots = ["a.py", "b.tar.gz", "J. Doe_12_assignsubmission_file/main.py", "main.py"]
    assert names_in(tmp_path, *junk, *bots) == ["J. Doe_12_assignsubmission_file", "a", "b", "main"]


def test_no_two_share_a_name_nor_take_a_house_bots(tmp_path):
    files = ["bot.py", "bot.js", "bot/main.py", "a b.py", "a  b.py", "house:greedy.py"]
    assert names_in(tmp_path, *files) == [
        *("_a b.py", "_house:greedy", "a b.py", "bot", "bot.js", "bot.py"),
    ]


def test_odd_names_become_readable_text(tmp_path):
    files = ["Re\u0301my.py", "two\nlines\x1b.py", os.fsdecode("山田.py".encode("cp932"))]
    assert names_in(tmp_path, *files) == ["R\xe9my", "two lines\\x1b", "山田"]
