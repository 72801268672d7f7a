// What only a bot's owner sees of a decision: its time, choices and log, or a forfeit's report.
"use strict";

Hegemon.notes = (timeline) => {
  const { html, icon, seatMark, redrawing } = Hegemon.dom;

  const milliseconds = (ms) => `${ms.toLocaleString("en", { maximumFractionDigits: 2 })} ms`;
  const titled = (title, body) => [html("h4", {}, title), body];
  const passage = (title, text) => titled(title, html("pre", {}, text));

  function clock({ ms, bank_ms: bank }) {
    const figures = [
      ["Took", ms],
      ["Bank before", bank],
    ].filter(([, value]) => typeof value === "number");
    const figure = ([term, value]) =>
      html("div", {}, html("dt", {}, term), html("dd", {}, milliseconds(value)));
    return figures.length > 0 && html("dl", {}, figures.map(figure));
  }

  function choices({ legal, action }) {
    const item = (choice) => html("li", { "aria-current": choice === action && "true" }, choice);
    const chosenFirst = legal.toSorted((one, other) => (other === action) - (one === action));
    return titled(`Legal actions (${legal.length})`, html("ul", {}, chosenFirst.map(item)));
  }

  const report = ({ summary, cure, evidence }) => [
    html("p", { class: "verdict" }, summary),
    cure !== "" && html("p", {}, html("b", {}, "What to do: "), cure),
    ...evidence.flatMap(([title, text]) => passage(title, text)),
  ];

  const article = (note) =>
    html(
      "article",
      {},
      html("h3", {}, seatMark(note.seat), html("bdi", {}, timeline.players[note.seat].name)),
      clock(note),
      note.report && report(note.report),
      note.log !== "" && passage("Log", note.log),
      note.legal && choices(note),
    );

  const body = html("div", { tabindex: 0, role: "group", "aria-label": "Details" });
  const draw = redrawing(body, (notes) =>
    notes.length
      ? notes.map(article)
      : [html("p", { class: "muted" }, "Step to a move by your bot to see its time, choices and log.")],
  );
  const panel = html(
    "section",
    { class: "notes panel" },
    html("h2", { class: "eyebrow" }, icon("lock"), " Behind the move"),
    body,
  );
  timeline.follow(() => {
    const notes = (timeline.frame.notes ?? []).filter((note) => timeline.sees(note.seat));
    panel.classList.toggle("with-report", notes.some((note) => note.report));
    draw(notes);
    body.scrollTop = 0;
  });
  return panel;
};
