// The middle of the table: the deck by age, the cards on top of it, and the discard pile.
"use strict";

Hegemon.civPiles = (timeline, setting) => {
  const { html, icon, redrawing, counted } = Hegemon.dom;
  const { title, card, total } = Hegemon.civCards(setting);
  const AGES = ["I", "II", "III"];
  const CARDS_AHEAD = 5;

  const pile = (zone, label, count, face) =>
    html(
      "div",
      {
        class: count ? "pile" : "pile empty",
        role: "img",
        title: `${label}: ${counted(count, "card")}`,
        "data-zone": zone,
      },
      face,
      html("b", {}, count),
    );

  function group(name, draw) {
    const cards = html("div");
    const node = html("section", {}, html("h2", { class: "eyebrow" }, name), cards);
    return { node, draw: redrawing(cards, draw) };
  }

  const back = (age) => [
    icon("card-blank", { class: "playing-card back" }),
    html("span", { class: "age" }, AGES[age]),
  ];
  const deck = group("Deck", (ages) =>
    ages.map((count, age) =>
      pile(`age${age}`, `Age ${AGES[age]}`, count, back(age)),
    ),
  );
  const ahead = group("Next to draw", (cards) =>
    cards.map((domain) => html("span", { role: "img", title: title(domain) }, card(domain))),
  );
  ahead.node.className = "ahead";
  const discard = group("Discard pile", (counts) =>
    counts.map((count, domain) =>
      pile(`discard${domain}`, title(domain), count, card(domain, { "data-card": domain })),
    ),
  );

  function draw(position) {
    const top = setting.deck.length - total(position.ages);
    const next = timeline.witness === null ? setting.deck.slice(top, top + CARDS_AHEAD) : [];
    ahead.node.hidden = next.length === 0;
    ahead.draw(next);
    deck.draw(position.ages);
    discard.draw(position.discard);
  }

  return { node: html("div", { class: "piles" }, deck.node, ahead.node, discard.node), draw };
};
