"""On the tests' own database. Those in crashes/ and deploy/ carry running sites to other ones."""

import gzip
import io
import tarfile

import msgspec
import pytest
from django.apps import apps
from django.contrib.auth.models import Group
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection

from hegemon.accounts.models import User
from hegemon.matches import files
from hegemon.matches.models import Game, Seat
from hegemon.operations.backups import archive, tables
from hegemon.operations.backups.archive import BackupContents, BackupError
from hegemon.operations.backups.restoring import restore
from hegemon.operations.backups.saving import back_up
from tests.platform import making
from tests.platform.cli.commands import hegemon


def all_rows():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.label != "ladders.Ladder"  # each start marks them as unsettled
    }


@pytest.mark.django_db(transaction=True)
def test_a_site_comes_back_row_for_row_and_file_for_file(ladder, bot, greedy, monkeypatch):
    making.finished_match(ladder, [bot.current, greedy.current], forfeiting=[0], log="héllo")
    making.publish(ladder)
    expired, *kept = Seat.objects.order_by("pk")
    default_storage.delete(kept[-1].log.name)  # lost, unlike the one that expires
    write = archive.writing

    def expire_a_log_after_the_snapshot(file):
        default_storage.delete(expired.log.name)
        Seat.objects.filter(pk=expired.pk).update(log="")
        return write(file)

    monkeypatch.setattr(archive, "writing", expire_a_log_after_the_snapshot)
    saved = back_up(file := io.BytesIO())
    assert saved.missing_files == 1
    rows, replays = all_rows(), [files.replay_bytes(game) for game in Game.objects.all()]

    with pytest.raises(BackupError, match="holds a site already"):
        restore(io.BytesIO(file.getvalue()))
    assert all_rows() == rows

    for name in [bot.current.source.name, kept[0].log.name, Game.objects.last().replay.name]:
        default_storage.delete(name)
    call_command("flush", interactive=False)
    assert restore(io.BytesIO(file.getvalue())) == saved
    assert all_rows() == rows
    assert [files.replay_bytes(game) for game in Game.objects.all()] == replays
    assert files.log_of(kept[0])[0].text == "héllo"
    assert default_storage.exists(bot.current.source.name)
    assert User.objects.create_user("newcomer").pk > max(row["id"] for row in rows["accounts.User"])


def archive_of(members=(), *, contents=BackupContents(), **manifest):  # noqa: B008
    with archive.writing(file := io.BytesIO()) as writer:
        writer.add_bytes(archive.MANIFEST, msgspec.json.encode({"format": 1} | manifest))
        for name, content in members:
            writer.add_bytes(name, content)
        if contents:
            writer.add_bytes(archive.CONTENTS, msgspec.json.encode(contents))
    return file.getvalue()


def other_tar():
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w:gz") as tar:
        tar.addfile(tarfile.TarInfo("main.py"))
    return file.getvalue()


WHOLE = archive_of([("files/a", bytes(range(256)) * 4)], contents=BackupContents(files=1))
BAD = {
    "empty": (b"", "not a backup"),
    "text": (b"SQLite format 3\0", "not a backup"),
    "other gzip": (gzip.compress(b"hello" * 1000), "not a backup"),
    "other tar": (other_tar(), "not a backup"),
    "unpacked": (gzip.decompress(WHOLE), "not a backup"),
    "name that leads out": (archive_of([("files/../x", b"")]), "not a backup"),
    "interrupted": (archive_of(contents=None), "cut off"),
    "file left out": (archive_of(contents=BackupContents(files=1)), "cut off"),
    "wrong checksum": (WHOLE[:-8] + bytes(4) + WHOLE[-4:], "damaged"),
    "later format": (archive_of(format=2, release="9.0"), r"later release \(9.0\)"),
    "later tables": (archive_of(migrations=[["bots", "9999_x"]]), "later release"),
}


@pytest.mark.parametrize(("content", "message"), BAD.values(), ids=BAD)
def test_a_bad_backup_is_refused_before_the_database_is_touched(content, message):
    with pytest.raises(BackupError, match=message):
        restore(io.BytesIO(content))


def test_a_backup_that_is_cut_off_anywhere_is_refused():
    assert archive.inspect(io.BytesIO(WHOLE))[1].files == 1
    for length in range(2, len(WHOLE)):
        with pytest.raises(BackupError, match="cut off"):
            archive.inspect(io.BytesIO(WHOLE[:length]))


@pytest.mark.django_db(transaction=True)
def test_rows_arrive_all_or_not_at_all_and_a_nul_does_not_stop_them():
    def groups(*batches):
        members = [
            (f"rows/auth.group/{number}.json", b'{"columns": ["id", "name"], "rows": [%s]}' % rows)
            for number, rows in enumerate(batches)
        ]
        applied = sorted(tables.applied_migrations())
        return io.BytesIO(
            archive_of(members, contents=BackupContents(len(batches)), migrations=applied)
        )

    call_command("flush", interactive=False)
    with pytest.raises(BackupError, match=r"damaged \(rows/auth.group/1.json"):
        restore(groups(b'[1, "good"]', b'["two", "bad"]'))
    assert not Group.objects.exists()
    restore(groups(rb'[1, "a\u0000b \\u0000"]'))
    nul = "\ufffd" if connection.vendor == "postgresql" else "\0"
    assert Group.objects.get().name == rf"a{nul}b \u0000"


def test_the_command_overwrites_nothing_unasked_and_leaves_no_half_of_a_backup(
    tmp_path, monkeypatch
):
    def fill_the_disk(file):
        file.write(b"half")
        raise OSError("No space left on device")

    (path := tmp_path / "site.tar.gz").write_text("yesterday's")
    monkeypatch.setattr("hegemon.cli._site.load_django", lambda *_, **__: None)
    monkeypatch.setattr("hegemon.operations.backups.saving.back_up", fill_the_disk)
    assert "--force" in hegemon("backup", path).stderr
    assert "No space left" in hegemon("backup", path, "--force").stderr
    assert "Choose another folder" in hegemon("backup", tmp_path / "nowhere" / "x").stderr
    assert [file.read_text() for file in tmp_path.iterdir()] == ["yesterday's"]
