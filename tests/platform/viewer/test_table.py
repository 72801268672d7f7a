"""CIV's table, in Chromium."""

import pytest
from playwright.sync_api import expect

from engine.civ.cards import NAMES, spell

from .games import played

pytestmark = pytest.mark.services

READ_EVERY_FRAME = """() => {
  const all = (node, selector) => [...node.querySelectorAll(selector)];
  const faces = (node) =>
    all(node, ".playing-card use").map((use) => use.getAttribute("href").split("#card-")[1]);
  document.getElementById("viewer").hidden = true; // spares hundreds of layouts
  const slider = document.querySelector("[type=range]");
  return Array.from({ length: slider.max }, () => {
    const seats = all(document, ".seat").map((seat) => ({
      hand: faces(seat.querySelector(".hand")),
      area: faces(seat.querySelector(".area")),
      embargoes: all(seat, ".column").map((column) => !!column.querySelector(".embargo")),
      room: all(seat, ".column").map((column) => all(column, ".slot").length),
    }));
    const piles = all(document, ".pile b").map((count) => Number(count.textContent));
    document.querySelector("[aria-label='Next move']").click();
    return { seats, piles };
  });
}"""
WATCH_FLIGHTS = """() => {
  window.flown = [];
  new MutationObserver((changes) => {
    const cards = changes.flatMap((change) => [...change.addedNodes]);
    flown.push(...cards.map((card) => card.firstChild.getAttribute("href").split("#card-")[1]));
  }).observe(document.querySelector(".civ"), { childList: true });
}"""


def drawn(game, witness):
    seats = [
        {
            "hand": spell(hand) if witness in (None, seat) else ["back"] * sum(hand),
            "area": spell(game.areas[seat]),
            "embargoes": [count > 0 for count in game.embargoes[seat]],
            "room": [
                game.cards_for_hegemony(seat, domain) - cards
                for domain, cards in enumerate(game.areas[seat])
            ],
        }
        for seat, hand in enumerate(game.hands)
    ]
    return {"seats": seats, "piles": [*game.view(0)["deck"], *game.discard]}


@pytest.mark.parametrize(("players", "witness"), [(2, None), (3, 1), (4, None)])
def test_every_position_is_drawn_as_the_engine_has_it(page, embedded, players, witness):
    replay = played(players)
    page.goto(f"{embedded(replay)}#seat={witness}")
    assert page.evaluate(READ_EVERY_FRAME) == [drawn(game, witness) for game in replay.positions()]


def test_the_cards_art_arrives_from_the_sprite(page, embedded):
    page.goto(embedded(played()))
    page.wait_for_function("() => document.querySelector('.hand use').getBBox().width > 0")


def test_a_seats_view_hides_the_deck_and_the_others_draws(page, embedded):
    replay = played()
    first_end = [move.action for move in replay.moves].index("end")
    page.goto(f"{embedded(replay)}#move={first_end - 1}")
    expect(page.locator(".ahead")).to_be_visible()
    page.get_by_label("Show").select_option("1")
    expect(page.locator(".ahead")).to_be_hidden()

    page.evaluate(WATCH_FLIGHTS)
    page.get_by_role("button", name="Next move").click()
    expect(page.locator(".caption")).to_contain_text("Ada ends the turn and draws 1 card.")
    expect(page.get_by_role("img", name="Hand: 3 cards")).to_be_visible()
    assert page.evaluate("flown") == ["back"]


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_played_card_is_marked_and_flies_unless_motion_is_reduced(open_page, embedded, motion):
    replay = played()
    domain = replay.moves[0].action.removeprefix("play ")
    page = open_page(reduced_motion=motion)
    page.goto(embedded(replay))
    page.evaluate(WATCH_FLIGHTS)
    page.keyboard.press("ArrowRight")

    column = page.get_by_role("img", name=f"{domain.title()}: 1 card, 7 from hegemony, majority")
    expect(column.locator(".moved")).to_have_attribute("data-card", str(NAMES.index(domain)))
    assert page.evaluate("flown") == ([] if motion == "reduce" else [domain])
    expect(page.locator(".flying")).to_have_count(0)


def test_the_ending_marks_the_winner_and_the_forfeit(page, embedded):
    page.goto(embedded(played(forfeits=[(0, "crash")])) + "#move=end")
    expect(page.locator(".standing .badge")).to_have_text(["Forfeited", "Winner"])
    page.keyboard.press("Home")
    expect(page.locator(".standing .badge")).to_have_count(0)
