// The middle of the table: the deck by age, the cards on top of it, and the discard pile.
"use strict";

Hegemon.civPiles = (timeline, setting) => {
  const { html, icon, redrawing, counted } = Hegemon.dom;
  const { title, card, total } = Hegemon.civCards(setting);
  const CARDS_AHEAD = 5;

  function pile(zone, label, ...face) {
    const number = html("b");
    const node = html("div", { class: "pile", role: "img", "data-zone": zone }, face, number);
    function draw(count) {
      number.textContent = count;
      node.title = `${label}: ${counted(count, "card")}`;
      node.classList.toggle("exhausted", count === 0);
    }
    return { node, draw };
  }

  const ages = ["I", "II", "III"].map((numeral, age) =>
    pile(
      `age${age}`,
      `Age ${numeral}`,
      icon("card-blank", { class: "playing-card back" }),
      html("span", { class: "age" }, numeral),
    ),
  );
  const discards = setting.domains.map((_, domain) =>
    pile(`discard${domain}`, title(domain), card(domain, { "data-card": domain })),
  );
  const next = html("div");
  const drawNext = redrawing(next, (cards) =>
    cards.map((domain) => html("span", { role: "img", title: title(domain) }, card(domain))),
  );

  const row = (piles) =>
    html(
      "div",
      {},
      piles.map((one) => one.node),
    );
  const group = (name, cards, attributes = {}) =>
    html("section", attributes, html("h2", { class: "eyebrow" }, name), cards);
  const ahead = group("Next to draw", next, { class: "ahead" });

  function draw(position) {
    const top = setting.deck.length - total(position.ages);
    const cards = timeline.witness === null ? setting.deck.slice(top, top + CARDS_AHEAD) : [];
    ahead.hidden = cards.length === 0;
    drawNext(cards);
    ages.forEach((one, age) => one.draw(position.ages[age]));
    discards.forEach((one, domain) => one.draw(position.discard[domain]));
  }

  const groups = [group("Deck", row(ages)), ahead, group("Discard pile", row(discards))];
  return { node: html("div", { class: "piles" }, groups), draw };
};
