import os
import re
import runpy
from types import SimpleNamespace

import pytest
from django.core.exceptions import ImproperlyConfigured

from hegemon.operations.checks import check_settings, known_variables
from tests.site import ROOT

S3 = {"S3_URL": "https://s3.invalid/bucket", "S3_ACCESS_KEY": "a", "S3_SECRET_KEY": "b"}


@pytest.fixture(autouse=True)
def no_stray_variables(monkeypatch):
    for name in os.environ.keys() - known_variables():
        if name.startswith("HEGEMON_"):
            monkeypatch.delenv(name)


@pytest.fixture
def read_settings(monkeypatch):
    def read_settings(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"HEGEMON_{name}", value)
        return runpy.run_path(str(ROOT / "platform/hegemon/settings.py"))

    return read_settings


def variables_in(text):
    """Without names that are only begun, as in HEGEMON_APT_*."""
    return set(re.findall(r"\bHEGEMON_[A-Z0-9_]*[A-Z0-9]\b", text))


def test_the_manual_has_a_row_for_every_setting_and_for_no_other():
    manual = (ROOT / "docs/operators.md").read_text()
    first_cells = " ".join(re.findall(r"^\|([^|]*)", manual, re.M))
    assert variables_in(first_cells) == known_variables()
    assert variables_in(manual) == known_variables()


def test_every_variable_that_the_source_names_is_a_known_setting():
    sources = [
        path for part in ("platform", "arena", "sandbox") for path in (ROOT / part).rglob("*.py")
    ]
    sources += (path for path in (ROOT / "deploy").iterdir() if path.name != ".env")
    named = variables_in(" ".join(path.read_text() for path in sources))
    assert named - known_variables() == set()


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"LOG_DAYS": "a month"}, "LOG_DAYS must be a whole number"),
        ({"LOG_DAYS": "999999999"}, "from 0 to 36,500"),
        ({"LEASE_SECONDS": "9" * 5000}, "from 5 to 3,600"),
        ({"OPEN_SIGNUP": "maybe"}, "OPEN_SIGNUP must be one of"),
        ({"PUBLIC_URL": "bots.example.org"}, "like https://bots.example.org"),
        ({"PUBLIC_URL": "https://example.org/bots"}, "no path"),
        ({"PUBLIC_URL": "https://example.org?x"}, "no path"),
        ({"DATABASE_URL": "mysql://user:hunter2@host/name"}, "like postgres://"),
        ({"DATABASE_URL": "postgres://user:hunter2/x@host/name"}, "%2F"),
        ({"REDIS_URL": "redis://host:port"}, "REDIS_URL must be an address"),
        (S3 | {"S3_URL": "https://s3.invalid"}, "a host and a bucket"),
        (S3 | {"S3_SECRET_KEY": ""}, "S3_SECRET_KEY must be set"),
    ],
)
def test_a_bad_value_is_named_and_never_repeated(variables, message, read_settings):
    with pytest.raises(ImproperlyConfigured, match=message) as raised:
        read_settings(**variables)
    assert "hunter2" not in str(raised.value)


def test_a_bucket_may_have_a_folder(read_settings):
    read = read_settings(**S3 | {"S3_URL": "https://s3.invalid:9000/bucket/club/site/"})
    options = read["STORAGES"]["default"]["OPTIONS"]
    place = options["endpoint_url"], options["bucket_name"], options["location"]
    assert place == ("https://s3.invalid:9000", "bucket", "club/site")


@pytest.mark.parametrize(
    ("changes", "found"),
    [
        ({}, []),
        ({"SECRET_KEY": "changeme"}, ["hegemon.E002"]),
        ({"METRICS_TOKEN": "token"}, ["hegemon.E002"]),
        ({"DEBUG": True, "PUBLIC_URL": "http://example.org"}, ["hegemon.E003"]),
        ({"PUBLIC_URL": "https://example.org"}, ["hegemon.W002"]),
        ({"ALLOW_UNCONFINED": True}, ["hegemon.W003"]),
        ({"ALLOW_UNCONFINED": True, "OPEN_SIGNUP": False}, []),
        ({"HAS_MAIL": True}, ["hegemon.E004", "hegemon.W004"]),
        ({"HAS_MAIL": True, "PUBLIC_URL": "http://example.org"}, ["hegemon.W004"]),
    ],
)
def test_settings_that_do_not_go_together(changes, found, settings):
    for name, value in changes.items():
        setattr(settings, name, value)
    assert [finding.id for finding in check_settings()] == found


@pytest.mark.parametrize(("folder", "found"), [("/home/a", ["hegemon.E005"]), ("/home/own", [])])
def test_sqlite_is_refused_on_a_network_share(folder, found, settings, monkeypatch):
    mounts = {"/": "ext4", "/home": "nfs4", "/home/own": "ext4"}
    disks = [SimpleNamespace(mountpoint=path, fstype=kind) for path, kind in mounts.items()]
    monkeypatch.setattr("psutil.disk_partitions", lambda **_: disks)
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/hegemon.sqlite3"}
    with monkeypatch.context() as patch:
        patch.setitem(settings.DATABASES, "default", database)
        assert [finding.id for finding in check_settings()] == found


def test_a_misspelt_or_senseless_variable_is_pointed_out(monkeypatch):
    monkeypatch.setenv("HEGEMON_REDIS_URI", "redis://host")
    monkeypatch.setenv("HEGEMON_SANDBOX_POOL", "many")
    senseless, misspelt = check_settings()
    assert "HEGEMON_SANDBOX_POOL must be a whole number" in senseless.msg
    assert misspelt.hint == "Did you mean HEGEMON_REDIS_URL?"
