// CIV's table: the piles, a panel for each seat, and the cards that move between them.
"use strict";

Hegemon.tables.civ = (timeline, setting) => {
  const { html, icon } = Hegemon.dom;
  const piles = Hegemon.civPiles(timeline, setting);
  const seats = timeline.players.map((_, seat) => Hegemon.civSeat(timeline, setting, seat));

  const sample = (className, content) => html("span", { class: className }, content);
  const legend = html(
    "ul",
    { class: "table-key", "aria-hidden": "true" },
    html("li", {}, sample("gilt", icon("crown")), "hegemony"),
    html("li", {}, sample("gilt", icon("star")), "majority"),
    html("li", {}, sample("numeral", "I, II"), "level"),
    html("li", {}, sample("numeral used", "I"), "effect used"),
    html("li", {}, sample("embargo", icon("ban")), "embargo"),
    html("li", {}, sample("democracy", icon("domain-politics")), "democracy"),
  );
  const table = html(
    "div",
    { class: timeline.person === null ? "civ" : "civ played", "data-players": seats.length },
    piles.node,
    html(
      "div",
      { class: "seats" },
      seats.map((seat) => seat.node),
    ),
    timeline.person !== null && seats[timeline.person].hand,
    legend,
  );
  const showJourneys = Hegemon.civFlights(timeline, setting, table);

  timeline.follow(() => {
    const position = timeline.positions[timeline.index];
    const goals = seats.flatMap((_, seat) => position[`goals${seat}`]);
    table.style.setProperty("--rows", Math.max(...goals));
    for (const part of [piles, ...seats]) part.draw(position);
    showJourneys(timeline.positions[timeline.index - 1] ?? position, position);
  });
  return table;
};
