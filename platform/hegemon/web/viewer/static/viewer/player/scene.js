// The table of any game with no script of its own: the seats, and a picture or a text.
"use strict";

Hegemon.scene = (timeline, { parts }) => {
  const { html, icon, seatMark, redrawing } = Hegemon.dom;
  // As an image, the game's SVG can run no script and load nothing.
  const image = html("img", { alt: "The position. The sentence below describes the last move." });
  const text = html("pre", { tabindex: 0, role: "group", "aria-label": "The position" });
  const seats = html("ul", { class: "scene-seats" });

  const drawSeats = redrawing(seats, (states) =>
    states.map(({ score, isMover, isOut, isWinner }, seat) => {
      const { name, url } = timeline.players[seat];
      return html(
        "li",
        { class: `seat-${seat}`, "aria-current": isMover && "true" },
        seatMark(seat),
        html(url ? "a" : "span", { href: url }, html("bdi", {}, seat === timeline.person ? "You" : name)),
        isOut && html("span", { class: "badge danger" }, "forfeit"),
        isWinner && icon("crown"),
        score !== null && html("b", {}, score),
      );
    }),
  );

  let shown;
  timeline.follow(() => {
    const position = timeline.positions[timeline.index];
    const scene = position[`scene${timeline.witness}`] ?? position.scene;
    const { isOver } = timeline;
    const scores = position.race[0].map((score) => score && Hegemon.dom.short(score));
    drawSeats(
      timeline.players.map(({ rank }, seat) => ({
        score: timeline.sees(seat) || isOver || timeline.person !== null ? scores[seat] : null,
        isMover: timeline.frame.seat === seat,
        isOut: timeline.hasForfeited(seat),
        isWinner: isOver && rank === 1 && !timeline.hasForfeited(seat),
      })),
    );
    if (scene === shown) return;
    shown = scene;
    const content = (scene.picture ?? scene.text).map((part) => (scene.parts ?? parts)[part]).join("");
    [image.hidden, text.hidden] = [!scene.picture, !!scene.picture];
    if (scene.picture) image.src = `data:image/svg+xml,${encodeURIComponent(content)}`;
    else text.textContent = content;
  });
  return html("div", { class: "scene" }, seats, image, text);
};
