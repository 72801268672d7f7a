// One seat: its name and hand, and six columns of cards that rise towards the line of hegemony.
"use strict";

Hegemon.civSeat = (timeline, setting, seat) => {
  const { html, icon, seatMark, redrawing, counted } = Hegemon.dom;
  const { title, card, unpile } = Hegemon.civCards(setting);
  const player = timeline.players[seat];
  const { name, url } = player;
  const isOwn = timeline.person === seat;
  const NUMERALS = ["", "I", "II"];
  const PLACES = ["", "Winner", "2nd", "3rd", "4th"];

  function describe(domain, { cards, goal, level, majority, embargoes, democracies }) {
    const facts = [
      counted(cards, "card"),
      level && `level ${level}`,
      cards >= goal ? "hegemony" : `${goal - cards} from hegemony`,
      majority && "majority",
      embargoes && counted(embargoes, "embargo", "embargoes"),
      democracies && counted(democracies, "democracy", "democracies"),
    ];
    return `${title(domain)}: ${facts.filter(Boolean).join(", ")}`;
  }

  function place(domain, row, cards) {
    if (row < cards) {
      return card(domain, { "--row": row, "data-card": row === cards - 1 && domain });
    }
    const isAdded = row >= setting.hegemony;
    const attributes = { class: isAdded ? "slot added" : "slot", "--row": row };
    return html("span", attributes, row === 0 && icon(`domain-${setting.domains[domain]}`));
  }

  const embargo = (count) => html("span", { class: "embargo" }, icon("ban"), count > 1 && count);
  const democracy = (count, goal) =>
    html("span", { class: "democracy", "--row": goal - 1 }, icon("domain-politics"), `+${count}`);

  function column(domain) {
    const node = html("div", { class: `column ${setting.domains[domain]}`, role: "img" });
    node.dataset.zone = `area${seat}-${domain}`;
    const draw = redrawing(node, (state) => {
      const { cards, goal, level, majority, used, embargoes, democracies } = state;
      node.title = describe(domain, state);
      node.setAttribute("aria-label", node.title);
      node.classList.toggle("triumphant", cards >= goal);
      // From the top down, so that each card covers most of the one behind it.
      const rows = Array.from({ length: goal }, (_, row) => place(domain, row, cards)).reverse();
      return [
        html(
          "div",
          { class: "cascade" },
          rows,
          embargoes > 0 && embargo(embargoes),
          democracies > 0 && democracy(democracies, goal),
        ),
        html(
          "div",
          { class: majority ? "tally majority" : "tally" },
          html("b", {}, cards),
          html("small", {}, `/${goal}`),
        ),
        html(
          "div",
          { class: "honours" },
          majority && icon("star"),
          (level > 0 || used) && html("span", { class: used && "used" }, NUMERALS[level] || "·"),
        ),
      ];
    });
    return { node, draw };
  }

  const hand = html("div", { class: "hand", role: "img", "data-zone": `hand${seat}` });
  const drawHand = redrawing(hand, (cards) => {
    const told = cards.includes(null) ? counted(cards.length, "card") : cards.map(title).join(", ");
    hand.setAttribute("aria-label", `Hand: ${told || "empty"}`);
    return cards.map((domain) =>
      html(
        "span",
        { "data-zone": isOwn && `held${domain}` },
        card(domain, { "data-card": domain ?? "back" }),
        isOwn && html("small", {}, title(domain)),
      ),
    );
  });

  const figure = (symbol, number, words) =>
    html(
      "span",
      { class: "figure" },
      icon(symbol),
      html("b", {}, number),
      html("span", {}, ` ${words}`),
    );
  const status = html("p", { class: "standing" });
  const drawStatus = redrawing(status, ({ distance, majorities, forfeited, ended }) => [
    forfeited
      ? html("span", { class: "badge danger" }, "Forfeited")
      : ended
        ? html("span", { class: `badge place-${player.rank}` }, PLACES[player.rank])
        : figure("crown", distance, "from hegemony"),
    figure("star", majorities, majorities === 1 ? "majority" : "majorities"),
  ]);

  const threshold = (cards, label, kind = "") =>
    html("div", { class: `threshold ${kind}`, "--row": cards - 1, "aria-hidden": "true" }, label);
  const columns = setting.domains.map((_, domain) => column(domain));
  const node = html(
    "section",
    { class: `seat seat-${seat}` },
    html(
      "header",
      {},
      html("h2", { title: name }, seatMark(seat), html(url ? "a" : "span", { href: url }, name)),
      status,
      !isOwn && hand,
    ),
    html(
      "div",
      { class: "area" },
      threshold(setting.level1, "I"),
      threshold(setting.level2, "II"),
      threshold(setting.hegemony, icon("crown"), "hegemony"),
      columns.map((one) => one.node),
    ),
  );

  function draw(position) {
    const own = (key) => position[key + seat];
    const ended = timeline.isOver;
    node.classList.toggle("moving", timeline.isToMove(seat));
    node.classList.toggle("winner", ended && player.rank === 1 && !timeline.hasForfeited(seat));
    const held = unpile(own("hand")).map((domain) => (timeline.sees(seat) ? domain : null));
    drawHand([...held, ...Array(own("unseen") ?? 0).fill(null)]);
    const [distance, majorities] = position.race.map((measure) => measure[seat]);
    drawStatus({ distance, majorities, forfeited: timeline.hasForfeited(seat), ended });
    columns.forEach((one, domain) =>
      one.draw({
        cards: own("area")[domain],
        goal: own("goals")[domain],
        level: own("levels")[domain],
        embargoes: own("embargoes")[domain],
        democracies: own("democracies")[domain],
        majority: own("majorities").includes(domain),
        used: own("used").includes(domain),
      }),
    );
  }

  return { node, hand, draw };
};
