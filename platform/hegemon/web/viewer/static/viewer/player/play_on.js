// "Play on from here": a form that takes over a seat at the move that is shown.
"use strict";

Hegemon.playOn = (timeline, { url, fields }) => {
  const { html, icon, seatMark } = Hegemon.dom;
  const hidden = (name, value) => html("input", { type: "hidden", name, value });
  const moves = hidden("moves", 0);
  const seats = timeline.players.map(({ name }, seat) =>
    html("button", { class: "button", name: "seat", value: seat }, seatMark(seat), html("bdi", {}, name)),
  );
  const dialog = html(
    "dialog",
    { class: "play-on panel", "aria-label": "Play on from here" },
    html(
      "form",
      { method: "post", action: url },
      html("h2", {}, "Whose seat do you take?"),
      html("p", { class: "muted" }, "The game goes on from this position, with the same deal."),
      Object.entries(fields).map((field) => hidden(...field)),
      moves,
      seats,
      html("button", { type: "button", class: "button quiet", click: () => dialog.close() }, "Cancel"),
    ),
  );
  const open = html(
    "button",
    { type: "button", class: "button small", click: () => dialog.showModal() },
    icon("play"),
    "Play on from here",
  );
  timeline.follow(() => {
    moves.value = timeline.frame.made;
    open.disabled = timeline.frame.made === timeline.frames.at(-1).made;
    seats.forEach((button, seat) => (button.disabled = timeline.hasForfeited(seat)));
  });
  return html("div", {}, open, dialog);
};
