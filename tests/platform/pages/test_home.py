from tests.platform import making

from .contests import practice_ladder
from .reading import Html, queries_for


def test_a_new_site_says_what_to_do_first(furnished, client):
    assert "No games yet. They begin when bots are uploaded" in Html(client.get("/")).text


def test_a_private_contest_and_its_games_show_only_to_its_members(bot, owner, greedy, browser_of):
    ladder = practice_ladder("secret", member=owner, is_private=True)
    game = making.finished_match(ladder, [bot.current, greedy.current]).games.first()
    for path in ("/", "/games/"):
        for person in (owner, None):
            page = Html(browser_of(person).get(path))
            assert (game.get_absolute_url() in page.links) == (person is owner)
            assert ("secret cup" in page.text) == (person is owner)


def test_more_bots_and_games_take_no_more_queries_and_none_counts_games(
    ladder, owner, outsider, greedy, browser_of
):
    def grow(name):
        versions = [making.passed_version(person, name) for person in (owner, outsider)]
        for version in versions * 2:  # enough to fill the home page, whatever ids they get
            match = making.finished_match(ladder, [version, greedy.current])
        making.publish(ladder)
        paths = ["/", "/ladders/2p/", "/ladders/2p/?mine&q=o", "/games/"]
        paths.append(match.games.get(rotation=0).get_absolute_url())
        return [queries_for(browser_of(owner), path) for path in paths]

    few, many = grow("one"), grow("two")
    assert list(map(len, few)) == list(map(len, many))
    of_games = [sql for page in many for sql in page if "matches_" in sql]
    assert of_games
    assert not [sql for sql in of_games if "COUNT(" in sql]


def test_a_refresh_in_another_tab_does_not_use_up_a_message(bot, owner, browser_of):
    client = browser_of(owner)
    client.post(f"/bots/{bot.pk}/withdraw/")
    client.get("/", headers={"HX-Request": "true"})
    assert "status" in Html(client.get("/")).values_of("role")


def test_the_leaders_include_a_strong_newcomer_but_not_a_lucky_start(ladder, owner, client):
    for name in ("lucky", "scout", "third"):
        making.passed_version(owner, name)
    making.publish(ladder)
    ladder.ratings.update(games=100, value=1000, deviation=25)
    for name, games, elo, deviation in [("house:master", 20, 1710, 100), ("lucky", 2, 1800, 450)]:
        line = ladder.ratings.filter(entry__version__bot__name=name)
        line.update(games=games, value=elo, deviation=deviation, rank=elo)
    shown = [
        str(line.entry.version.bot) for line in dict(client.get("/").context["tables"])[ladder]
    ]
    assert (shown[0], len(shown)) == ("house:master", 5)
    assert "lucky" not in shown
