// Shows which cards a move carried where. It knows no rules: it compares two positions.
"use strict";

Hegemon.civFlights = (timeline, setting, table) => {
  const { card } = Hegemon.civCards(setting);
  const MARKERS = { embargoes: ["economy", ".embargo"], democracies: ["politics", ".democracy"] };
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  let animations = [];

  /** Everywhere but the deck that cards of a domain lie. Hands come last, to be left to draws. */
  function places(position, domain) {
    const seats = [...timeline.players.keys()];
    const markers = (seat) =>
      Object.entries(MARKERS)
        .filter(([, [name]]) => name === setting.domains[domain])
        .flatMap(([key, [, part]]) =>
          position[key + seat].map((count, on) => ({ zone: `area${seat}-${on}`, count, part })),
        );
    return [
      ...seats.flatMap(markers),
      { zone: `discard${domain}`, count: position.discard[domain] },
      ...seats.map((seat) => ({
        zone: `area${seat}-${domain}`,
        count: position[`area${seat}`][domain],
      })),
      ...seats.map((seat) => ({
        zone: `hand${seat}`,
        count: position[`hand${seat}`][domain],
        hidden: !timeline.sees(seat),
      })),
    ];
  }

  const surplus = (these, those) =>
    these.flatMap((place, at) => Array(Math.max(0, place.count - those[at].count)).fill(place));

  /** A person who plays is sent only the size of the other hands. */
  const unseenHands = (position) =>
    timeline.players.map((_, seat) => ({
      zone: `hand${seat}`,
      count: position[`unseen${seat}`] ?? 0,
      hidden: true,
    }));

  function journeys(before, after) {
    const deck = { zone: `age${before.ages.findIndex(Boolean)}`, hidden: true };
    const emptied = surplus(unseenHands(before), unseenHands(after));
    const filled = surplus(unseenHands(after), unseenHands(before));
    const seen = setting.domains.flatMap((_, domain) => {
      const [was, now] = [places(before, domain), places(after, domain)];
      const [sources, targets] = [surplus(was, now), surplus(now, was)];
      const lost = Math.max(0, sources.length - targets.length);
      return [...targets, ...filled.splice(0, lost)].map((to, at) => {
        const from = sources[at] ?? emptied.pop() ?? deck;
        return { from, to, domain: from.hidden && to.hidden ? null : domain };
      });
    });
    return [...seen, ...filled.map((to) => ({ from: emptied.pop() ?? deck, to, domain: null }))];
  }

  const zoneOf = ({ zone }) => table.querySelector(`[data-zone="${zone}"]`);

  function arrival({ to, domain }) {
    const selector = to.part ?? `[data-card="${to.hidden ? "back" : domain}"]`;
    const candidates = [...zoneOf(to).querySelectorAll(selector)];
    return candidates.findLast((node) => !node.matches(".moved")) ?? candidates[0];
  }

  function fly({ from, to, domain }, target, duration) {
    const ghost = card(domain, { class: "playing-card flying" });
    table.append(ghost);
    const home = ghost.getBoundingClientRect();
    const over = (node) => {
      const { x, y, width, height } = node.getBoundingClientRect();
      const across = x + width / 2 - home.x - home.width / 2;
      const down = y + height / 2 - home.y - home.height / 2;
      return { translate: `${across}px ${down}px`, scale: Math.min(1.3, width / home.width) };
    };
    const source = zoneOf(from).querySelector("[data-card]") ?? zoneOf(from);
    const flight = ghost.animate([over(source), over(target)], { duration, easing: "ease-in-out" });
    flight.onfinish = flight.oncancel = () => ghost.remove();
    animations.push(flight);
    const landsOnPile = to.zone.startsWith("discard");
    if (!landsOnPile) animations.push(target.animate({ opacity: [0, 0] }, duration));
  }

  return (before, after) => {
    for (const animation of animations) animation.cancel();
    animations = [];
    for (const node of table.querySelectorAll(".moved, .diminished")) {
      node.classList.remove("moved", "diminished");
    }
    for (const journey of journeys(before, after)) {
      const target = arrival(journey);
      target.classList.add("moved");
      if (!journey.from.part) zoneOf(journey.from).classList.add("diminished");
      if (timeline.motionMs && !stillness.matches) fly(journey, target, timeline.motionMs);
    }
  };
};
