// Shows a game's pictures. As an image, its SVG can run no script and load nothing.
// The reader can touch a named piece to follow it, and in a replay they can zoom.
"use strict";

Hegemon.board = (timeline) => {
  const { html, drawnBox } = Hegemon.dom;
  const { pieces } = Hegemon;
  const SHORTEST_GLIDE_MS = 60;
  const FINGER_PIXELS = 22;
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  const alt = "The position. The sentence on the last move describes it.";
  const image = html("img", { alt, draggable: "false", load: paint, error: paint });
  const details = html("p", { class: "piece-details", role: "status", hidden: "" });
  const node = html("div", { class: "board" }, image, details);

  let picture = "";
  let shownIndex = 0;
  let chosen = null;
  let coming = null;

  const viewBox = () => pieces.viewBox(picture) ?? [0, 0, image.naturalWidth, image.naturalHeight];
  const ringRadius = () => Math.max(0.7, Math.max(...viewBox().slice(2)) / 50);

  /** A picture knows the players only by number, which a person who plays is never shown. */
  const withOwner = (name) =>
    name.replace(/^Seat (\d+)'s/, (words, seat) =>
      timeline.person === null ? words : Number(seat) === timeline.person ? "Your" : `${timeline.players[seat]?.name}'s`,
    );

  /** A picture that is too slow to draw skips frames, and play keeps its speed. */
  function paint() {
    if (coming === null || !image.complete) return;
    image.src = `data:image/svg+xml,${encodeURIComponent(coming)}`;
    coming = null;
  }

  function draw(source) {
    const piece = chosen !== null && pieces.named(picture).get(chosen);
    details.hidden = !piece;
    if (piece) {
      const [name, words] = pieces.words(piece);
      details.replaceChildren(html("b", {}, withOwner(name)), " ", words);
      const radius = ringRadius();
      const ring = (color, width) =>
        `<circle r="${radius}" fill="none" stroke="${color}" stroke-width="${radius * width}"/>`;
      source = pieces.adding(source, (name) => name === chosen && ring("black", 0.24) + ring("gold", 0.14));
    }
    coming = source;
    paint();
  }

  function show(next) {
    const [former, ms] = [picture, timeline.index === shownIndex + 1 ? timeline.motionMs : 0];
    [picture, shownIndex] = [next, timeline.index];
    if (next === former) return;
    if (ms >= SHORTEST_GLIDE_MS && !stillness.matches) {
      next = pieces.gliding(former, next, ms, viewBox());
      if (timeline.hasRounds) next = pieces.glidingDiscs(former, next, ms);
    }
    draw(next);
  }

  /** Another touch goes on to the next of the pieces that share a place. */
  function touch({ clientX, clientY }) {
    const [box, [left, top, width]] = [drawnBox(image), viewBox()];
    const scale = width / box.width;
    const point = [left + (clientX - box.x) * scale, top + (clientY - box.y) * scale];
    const away = ({ place }) => pieces.distance(place, point);
    const near = [...pieces.named(picture).values()]
      .filter((piece) => away(piece) <= Math.max(0.7, FINGER_PIXELS * scale))
      .sort((one, other) => away(one) - away(other))
      .filter((piece, _, [nearest]) => away(piece) === away(nearest));
    chosen = near[near.findIndex(({ name }) => name === chosen) + 1]?.name ?? null;
    draw(picture);
  }

  const zoom = timeline.person === null && Hegemon.zoom(node, image, touch);
  if (!zoom) image.addEventListener("click", touch);
  return { node, zoom, show };
};
