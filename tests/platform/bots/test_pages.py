import io
import re
import zipfile
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags

from arena.replays.files import load_replay
from arena.starters import starter_files
from hegemon.bots.models import Bot, Version
from hegemon.jobs.models import Presence, Role, Status, Trust
from hegemon.queries import game_lists, replay_zips, source_files
from hegemon.queries.upload_progress import progress_of
from hegemon.uploads import receiving
from tests import bots
from tests.platform.contests import course
from tests.platform.making import REPORT, finished_match, passed_version, publish, upload


def unzipped(reply):
    assert reply.streaming
    archive = zipfile.ZipFile(io.BytesIO(reply.getvalue()))
    return {name: archive.read(name) for name in archive.namelist()}


def upload_files(user, files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return receiving.upload(user, "several", io.BytesIO(content.getvalue()), "bot.zip")


# Uploading


def test_the_pasted_starter_is_the_same_bot_as_its_file(owner, browser_of):
    browser = browser_of(owner)
    starter = browser.get("/bots/new/").context["form"]["code"].value()
    assert starter.encode() == starter_files("python", "civ")["main.py"]
    reply = browser.post("/bots/new/", {"name": "pasted", "code": starter.replace("\n", "\r\n")})
    pasted = Version.objects.get(bot__name="pasted")
    assert reply.url == pasted.get_absolute_url()
    assert pasted.digest == upload(owner, source=starter).digest


def test_a_file_takes_the_editors_place(owner, browser_of):
    file = SimpleUploadedFile("bot.js", b"process.stdin")
    browser_of(owner).post("/bots/new/", {"name": "x", "file": file, "code": "import sys"})
    assert Version.objects.get(bot__name="x").runtime == "javascript"


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"name": "house:x", "code": "my work"}, "Only house bots"),
        ({"name": "", "code": "my work"}, "required"),
        ({"name": "x", "code": " \n"}, "Choose a file, or paste code"),
        ({"name": "x", "code": "my work" * 30_000}, "too long to paste"),
        ({"name": "x", "code": "my work\0"}, "Null characters"),
        ({"name": "x", "code": "my work", "language": "cobol"}, "valid choice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_form_names_the_cause_and_keeps_the_code(owner, browser_of, fields, cause):
    page = browser_of(owner).post("/bots/new/", fields).text
    assert cause in page
    assert fields["code"] in page


def test_mending_starts_from_ones_own_code_and_never_from_the_starter(owner, browser_of):
    def draft(query):
        return browser_of(owner).get(f"/bots/new/?{query}").context["form"].initial

    first, _ = upload(owner, source="first = 1\n"), upload(owner, source="second = 2\n")
    assert draft(f"bot={first.bot_id}")["code"] == draft("name=scout")["code"] == "second = 2\n"
    assert draft(f"bot={first.bot_id}&version=1")["code"] == "first = 1\n"
    several = upload_files(owner, {"main.py": "import helper", "helper.py": "x = 1"})
    assert draft(f"bot={several.bot_id}") == {
        "name": "several",
        "language": "python",
        "code": "import helper",
    }


@pytest.mark.parametrize(("query", "path"), [("", "main.py"), ("&path=lib/a%20b.py", "lib/a b.py")])
def test_editing_one_file_keeps_the_others(owner, browser_of, query, path):
    files = {"main.py": b"import lib\n", "lib/a b.py": b"x = 1\n", "weights.bin": b"\0\r\n"}
    first, browser = upload_files(owner, files), browser_of(owner)
    page = browser.get(f"/bots/new/?bot={first.bot_id}{query}")
    assert page.context["form"].initial["code"].encode() == files[path]
    upload(owner, "several")  # meanwhile, from another tab

    action = unescape(re.search('id="upload".*? action="(.*?)"', page.text)[1])
    reply = browser.post(action, {"name": "several", "code": "y = 2\r\n"})
    assert unzipped(browser.get(f"{reply.url}source.zip")) == files | {path: b"y = 2\n"}


def test_the_editor_says_why_it_cannot_open_a_file(owner, browser_of):
    version = upload_files(owner, {"main.py": "x = 1", "weights.bin": b"\0"})
    browser, address = browser_of(owner), f"/bots/new/?bot={version.bot_id}&path="
    assert "or is not text" in browser.get(f"{address}weights.bin").text
    assert browser.get(f"{address}missing").status_code == 404


def test_the_form_uploads_to_a_contest_and_a_new_version_stays_there(staff, outsider, browser_of):
    contest = course.new_contest(staff, languages=["go"])
    browser, address = browser_of(course.entrant(contest, "ada")), "/bots/new/?contest=course"
    assert address.removeprefix("/bots/new/") in browser.get("/bots/new/").text
    fields = browser.get(address).context["form"].initial | {"name": "gopher"}
    browser.post(address, fields)
    bot = Bot.objects.get(name="gopher")
    browser.post(f"/bots/new/?bot={bot.pk}", fields)
    assert (bot.contest, list(bot.ladders.all())) == (contest, [contest.ladder])
    assert [version.runtime for version in bot.versions.all()] == ["go", "go"]
    assert browser_of(outsider).get(address).status_code == 404


def test_progress_follows_an_upload_from_the_queue_to_its_first_game(ladder, owner, greedy):
    def step():
        version.refresh_from_db()
        progress = progress_of(owner, version)
        reached = [step for step in progress.steps if step.state != "ahead"][-1]
        return f"{reached.title}: {reached.note}", progress.is_live

    upload(owner, "earlier")
    version = upload(owner)
    assert step()[0].startswith("Build: No worker is ready")
    Presence.objects.create(name="w", role=Role.WORKER, least_trust=Trust.ANYONE)
    assert step() == ("Build: In the queue, behind 1 upload", True)
    job = version.checks.get()
    job.claim("w")
    job.reach(3)
    assert step() == ("Check: Playing a game with 3 players", True)
    version.checks.update(status=Status.FAILED)
    assert "not the bot's fault" in step()[0]

    version = passed_version(owner)
    assert step() == ("First game: Playing its first match", True)
    finished_match(ladder, [version, greedy.current])
    assert step() == ("First game: Played", False)


def test_the_version_page_holds_every_word_of_the_report_that_check_prints(owner, browser_of):
    version = upload(owner)
    failure = REPORT | {"sent": "<sent>", "answered": "\x1b[2J", "legal": ["end", "pass"]}
    Version.objects.filter(pk=version.pk).update(status="failed", failure=failure)
    version.refresh_from_db()
    page = unescape(strip_tags(browser_of(owner).get(version.get_absolute_url()).text))
    for line in str(version.report).splitlines():
        assert line.strip().removesuffix(":") in page


# Games


def test_the_zip_has_the_games_that_fit_and_logs_only_for_the_owner(
    ladder, owner, bot, greedy, browser_of, client
):
    finished_match(ladder, [bot.current, greedy.current], log="won")
    first, second = finished_match(
        ladder, [greedy.current, bot.current], log="lost"
    ).games.order_by("id")
    address = f"/bots/{bot.pk}/replays.zip?result=lost"
    public, own = unzipped(client.get(address)), unzipped(browser_of(owner).get(address))
    assert list(public) == [f"game-{second.pk}.json", f"game-{first.pk}.json"]
    assert own.keys() - public.keys() == {
        f"game-{first.pk}.seat1.log",
        f"game-{second.pk}.seat0.log",
    }
    load_replay(public[f"game-{first.pk}.json"]).verify()


def test_a_zip_that_is_cut_short_says_how_to_go_on(ladder, bot, greedy, client, monkeypatch):
    monkeypatch.setattr(replay_zips, "MAX_GAMES", 2)
    for _ in range(2):
        finished_match(ladder, [bot.current, greedy.current])
    newer = unzipped(client.get(f"/api/v1/bots/{bot.pk}/replays"))
    [query] = [word for word in newer.pop("OLDER.txt").decode().split() if "=" in word]
    older = unzipped(client.get(f"/api/v1/bots/{bot.pk}/replays?{query}"))
    assert len(newer) == len(older) == len(newer | older) / 2 == 2


def test_older_pages_of_games_keep_the_filter(ladder, bot, greedy, client, monkeypatch):
    monkeypatch.setattr(game_lists, "GAMES_A_PAGE", 1)
    finished_match(ladder, [greedy.current, bot.current])
    newest = finished_match(ladder, [bot.current, greedy.current]).games.latest("id")
    publish(ladder)
    query = f"?result=won&ladder=2p&version=1&opponent={greedy.pk}"
    assert f"{query}&before={newest.pk}" in unescape(
        client.get(f"/bots/{bot.pk}/games/{query}").text
    )
    last = client.get(f"/bots/{bot.pk}/games/{query}&before={newest.pk}").context
    assert (len(last["games"]), last["older"]) == (1, None)


def test_nonsense_in_an_address_is_never_the_sites_error(ladder, owner, bot, greedy, browser_of):
    finished_match(ladder, [bot.current, greedy.current])
    publish(ladder)
    asked = {
        "": ["ladder", "version"],
        "games/": ["ladder", "version", "opponent", "before", "result"],
        "v1/source/": ["file"],
        "versions/": ["page"],
    }
    addresses = [f"/bots/{bot.pk}/{page}?{name}=" for page in asked for name in asked[page]]
    browser = browser_of(owner)
    for address in [*addresses, "/bots/new/?bot=", f"/bots/new/?bot={bot.pk}&version="]:
        for value in ("9" * 30, "²"):
            assert browser.get(address + value).status_code in (200, 400, 404)


# Source


def test_source_can_be_published_and_taken_back(owner, bot, browser_of, client):
    pages = [f"/bots/{bot.pk}/v1/source/", f"/api/v1/bots/{bot.pk}/versions/1/source"]
    for form, status in [({"public": ""}, 200), ({}, 403)]:
        browser_of(owner).post(f"/bots/{bot.pk}/publish/", form)
        assert [client.get(page).status_code for page in pages] == [status, status]


def test_a_contests_source_cannot_be_published_while_it_lasts(staff, browser_of):
    contest = course.new_contest(staff)
    ada = course.entrant(contest, "ada")
    reply = browser_of(ada).post(
        f"/bots/{course.enter(ada, contest).bot_id}/publish/", {"public": ""}
    )
    assert "until Games 101 is concluded" in reply.text


def test_source_opens_at_the_recorded_entry(owner):
    files = {"hegemon.toml": 'entry = "src/bot.py"', "src/bot.py": "play()", "main.py": "train()"}
    assert source_files.open_file(upload_files(owner, files)).path == "src/bot.py"


def test_source_is_shown_line_for_line_as_text(owner):
    long = "\n\n" + "".join(f'def f{n}():\n    """<b>\n\n    &amp;"""\n\n\n' for n in range(300))
    files = {"main.py": long, "notes <i>.txt": "\x1b[2J", "weights.bin": b"\0\1"}
    version = upload_files(owner, files | {"big.txt": "x" * (source_files.MAX_BYTES_SHOWN + 1)})

    def shown(path):
        return [
            unescape(strip_tags(line)) for line in source_files.open_file(version, path).lines()
        ]

    assert shown(None) == long.splitlines()
    assert "code-k" in list(source_files.open_file(version).lines())[-6]
    assert shown("notes <i>.txt") == ["\\x1b[2J"]
    assert [source_files.open_file(version, path).text for path in ("weights.bin", "big.txt")] == [
        None,
        None,
    ]


def test_going_back_to_a_version_puts_it_on_the_ladders_again(owner, bot, browser_of):
    passed_version(owner, source=bots.source(before="# worse"))
    browser_of(owner).post(f"/bots/{bot.pk}/v1/play/")
    assert bot.current.entries.filter(active=True).count() == 3
