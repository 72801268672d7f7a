import re
from urllib.parse import urldefrag

import pytest
from django.conf import settings

from engine.civ.actions import ACTIONS
from engine.civ.cards import AGES, NAMES, ROUND_LIMIT, TABLES
from engine.civ.scoring import CivEnding, final_result
from hegemon.lib import markdown
from hegemon.web.pages import manual
from hegemon.web.pages.game_content import banner, rules_page
from hegemon.web.viewer.assets import game_files
from tests.games import BUILDERS, write_game
from tests.site import ROOT

from .reading import Html

pytestmark = pytest.mark.django_db
RULES = re.sub("<!-- symbol.*?-->", "", game_files("civ", "rules.md"))


def test_the_index_lists_the_pages_that_concern_the_sites_games(client):
    unlisted = {page.url for page in manual.pages().values()} - {
        *Html(client.get("/manual/")).links
    }
    assert unlisted == {"/manual/engines/", "/manual/gymnasium/", "/manual/openspiel/"}
    with_go = manual.shelves({"civ": "CIV", "openspiel:go": "Go", "gymnasium:Taxi-v4": "Taxi"})
    assert [page.name for page in with_go["CIV"]] == ["house", "native", "python"]
    assert sum(map(len, with_go.values())) == len(manual.pages())


def test_every_link_between_pages_reaches_its_heading(client):
    served = {page.url: Html(client.get(page.url)) for page in manual.pages().values()}
    served["/rules/"] = Html(client.get("/rules/"))
    for url, page in served.items():
        for path, anchor in map(urldefrag, page.links):
            if anchor and (path or url) in served:
                assert anchor in served[path or url].values_of("id"), f"{url}: {path}#{anchor}"


def test_every_page_that_a_page_or_a_template_names_exists():
    named = {
        name
        for page in manual.pages().values()
        for name in re.findall(r"\]\(([\w-]+)\.md", page.source)
    }
    for template in settings.TEMPLATE_FOLDER.rglob("*.html"):
        named.update(re.findall(r"'manual-page' '([\w-]+)'", template.read_text(encoding="utf-8")))
    assert named - {"rules", *manual.pages()} == set()


def test_every_link_in_the_repository_reaches_its_file_and_heading():
    paths = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("engine/*/*.md")]
    pages = {path: Html(markdown.document(path.read_text("utf-8")).html) for path in paths}
    broken = []
    for path, page in pages.items():
        for name, anchor in (urldefrag(link) for link in page.links if "://" not in link):
            target = (path.parent / name).resolve() if name else path
            if not target.exists() or (anchor and anchor not in pages[target].values_of("id")):
                broken.append(f"{path.relative_to(ROOT)}: {name}#{anchor}")
    assert not broken
    assert len(manual.pages()) == sum(
        path.parent != ROOT and path.stem != "rules" for path in paths
    )


def test_examples_name_this_site(client, settings):
    settings.PUBLIC_URL = "http://bots.example.org"
    assert "hegemon login http://bots.example.org" in Html(client.get("/manual/authors/")).text


def test_a_link_to_a_file_of_the_repository_keeps_only_its_words():
    html = Html(manual.document("[code](../arena/referee.py) and [turns](rules.md#a-turn)").html)
    assert (html.text, html.links) == ("code and turns", ["/rules/#a-turn"])


def test_the_rules_are_illustrated_credited_and_list_our_rulings(client):
    page = Html(client.get("/rules/"))
    figures = [tag for tag, _ in page.elements if tag == "figure"]
    assert len(figures) == RULES.count("<!-- figure") > 0
    assert "figure:" not in page.text
    assert "designed by Rémi Amy and is published by Ludonaute" in page.text
    assert "These are ours, not the designer's" in page.text


def test_the_rules_give_the_engines_figures_and_name_all_its_actions_and_endings():
    for players, (removed, *counts) in TABLES.items():
        assert f"| {' | '.join(map(str, [players, *counts, removed]))} |" in RULES
    for name, *counts in zip(NAMES, *AGES, strict=True):
        assert f"| {' | '.join(map(str, [name.title(), *counts]))} |" in RULES
    assert f"at most {ROUND_LIMIT} rounds" in RULES
    words = {action.split()[0] for action in ACTIONS} | set(CivEnding)
    assert words - set(re.findall(r"`(\w+)", RULES)) == set()


def test_the_tie_in_the_picture_ends_as_its_caption_says():
    counts = re.findall(r"<td>(?:<b>)?(\d)", game_files("civ", "web/figures/majorities.html"))
    areas = [list(map(int, counts[:6])), list(map(int, counts[6:]))]
    result = final_result(CivEnding.DECK, areas, (), None).to_json()
    assert (result["majorities"], result["ranks"]) == ([4, 4], [2, 1])


def test_a_game_with_no_rules_page_shows_a_real_message():
    text = Html(rules_page(BUILDERS).html).text
    assert "A game for 2 or 3 players" in text
    assert '"legal": null, "example": {"bricks": [' in text


def test_a_broken_game_still_has_a_rules_page(tmp_path):
    game = write_game(tmp_path, play="def play(self, seat, action): 1 / 0")
    assert "It has no rules page yet" in rules_page(game).html


def test_the_banner_is_the_games_own_or_else_its_picture():
    assert "card-military" in banner("civ")
    assert banner("connect_four").startswith('<img class="game-banner" src="data:image/svg+xml')
    assert banner(BUILDERS) == ""
