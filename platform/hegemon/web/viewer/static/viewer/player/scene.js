// The table of any game with no script of its own: the seats, and a picture or a text.
"use strict";

/** Each scene is written as edits: a new piece of text, or a run of those of the scene before. */
Hegemon.unroll = (film) => {
  let pieces = [];
  return film.map(({ picture, text }) => {
    const former = pieces;
    pieces = [];
    for (const edit of picture ?? text) {
      if (typeof edit === "string") pieces.push(edit);
      else for (let at = edit[0]; at < edit[0] + edit[1]; at += 1) pieces.push(former[at]);
    }
    return { isPicture: !!picture, pieces };
  });
};

/** `sceneNow(timeline, retry)` gives the scene to show, or null and later calls `retry`. */
Hegemon.scene = (timeline, sceneNow) => {
  const { html, icon, seatMark, redrawing } = Hegemon.dom;
  const board = Hegemon.board(timeline);
  const text = html("pre", { tabindex: 0, role: "group", "aria-label": "The position", hidden: "" });
  const seats = html("ul", { class: "scene-seats" });
  const node = html("div", { class: "scene" }, html("div", { class: "scene-top" }, seats, board.zoom), board.node, text);
  const scores = timeline.players.map(() => html("b"));

  const drawSeats = redrawing(seats, (states) =>
    states.map(({ isMover, isOut, isWinner }, seat) => {
      const { name, url } = timeline.players[seat];
      return html(
        "li",
        { class: `seat-${seat}`, "aria-current": isMover && "true" },
        seatMark(seat),
        html(url ? "a" : "span", { href: url }, html("bdi", {}, name)),
        isOut && html("span", { class: "badge danger" }, timeline.person === null ? "forfeit" : "out"),
        isWinner && icon("crown"),
        scores[seat],
      );
    }),
  );

  function drawScene() {
    const scene = sceneNow(timeline, drawScene);
    timeline.isLoading = !scene;
    node.setAttribute("aria-busy", !scene);
    if (!scene) return;
    [board.node.hidden, text.hidden] = [!scene.isPicture, scene.isPicture];
    if (scene.isPicture) board.show(scene.pieces.join(""));
    else text.textContent = scene.pieces.join("");
  }

  timeline.follow(() => {
    const { isOver } = timeline;
    const known = (score, seat) => (timeline.sees(seat) || isOver || timeline.person !== null ? score : null);
    // In many games, all have 0 until the end.
    timeline.positions[timeline.index].race?.[0].map(known).forEach((score, seat, all) => {
      scores[seat].textContent = score !== null && all.some(Boolean) ? Hegemon.dom.short(score) : "";
    });
    drawSeats(
      timeline.players.map(({ rank }, seat) => ({
        isMover: timeline.isToMove(seat),
        isOut: timeline.hasForfeited(seat),
        isWinner: isOver && rank === 1 && !timeline.hasForfeited(seat),
      })),
    );
    drawScene();
  });
  return node;
};
