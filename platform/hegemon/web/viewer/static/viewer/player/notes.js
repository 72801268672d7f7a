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

  const withCode = (text) =>
    text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));

  const verdict = ({ summary, cure }) => [
    html("p", { class: "verdict" }, summary),
    cure !== "" && html("p", {}, html("b", {}, "What to do: "), withCode(cure)),
  ];

  const article = (note, moment, isEarlier) =>
    html(
      "article",
      { class: isEarlier && "earlier" },
      html(
        "h3",
        {},
        seatMark(note.seat),
        html("bdi", {}, timeline.players[note.seat].name),
        html("span", { class: "badge" }, isEarlier ? `Earlier: ${moment.toLowerCase()}` : moment),
      ),
      clock(note),
      note.report && verdict(note.report),
      // A traceback says more than the message that caused it, so it comes first.
      note.log !== "" && passage("Log", note.log),
      note.report?.evidence.flatMap(([title, text]) => passage(title, text)),
      note.legal ? choices(note) : "action" in note && passage("Its action", note.action),
    );

  const body = html("div", { tabindex: 0, role: "group", "aria-label": "Details" });
  const draw = redrawing(body, ({ notes, moment, isEarlier }) =>
    notes.length
      ? notes.map((note) => article(note, moment, isEarlier))
      : [html("p", { class: "muted" }, "Your bot's time, choices and log appear with its moves.")],
  );
  const panel = html(
    "section",
    { class: "notes panel" },
    html("h2", { class: "eyebrow" }, icon("lock"), " Behind the move"),
    body,
  );
  const visible = (frame) => (frame.notes ?? []).filter((note) => timeline.sees(note.seat));

  // While others move, the latest decision stays, so that play does not make the panel blink.
  timeline.follow(() => {
    const past = timeline.frames.slice(0, timeline.index + 1);
    const frame = past.findLast((one) => visible(one).length) ?? timeline.frame;
    const notes = visible(frame);
    panel.classList.toggle(
      "with-report",
      notes.some((note) => note.report),
    );
    draw({ notes, moment: timeline.title(frame), isEarlier: frame !== timeline.frame });
    body.scrollTop = 0;
  });
  return panel;
};
