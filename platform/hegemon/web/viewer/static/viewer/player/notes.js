// What only a bot's owner sees of a decision: its time, choices and log, or a forfeit's report.
"use strict";

/** `owned` has the log, and perhaps the report, of each seat that the reader owns. */
Hegemon.notes = (timeline, tracks, owned) => {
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
      note.log !== "" && titled("Log", html("pre", { class: "bot-log", tabindex: 0 }, note.log)),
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

  /** A bot writes nothing after its forfeit, though that comes before the round's moves. */
  function frameOf(seat, moment) {
    const index = { start: 0, end: timeline.last }[moment] ?? timeline.indexOfMove(Number(moment));
    const forfeit = moment === "end" ? undefined : timeline.forfeits[seat];
    return timeline.frames[forfeit < index || index < 0 ? forfeit : index];
  }

  for (const [seat, { log }] of Object.entries(owned)) {
    for (const [moment, text] of Object.entries(log)) {
      const frame = frameOf(seat, moment);
      if (frame && text) frame.logs = { ...frame.logs, [seat]: text };
    }
  }

  function seatsWithNotes({ seats, logs = {} }, index) {
    const wasAsked = (seat) => seats.includes(seat) && !(timeline.forfeits[seat] < index);
    const all = Object.keys(owned).map(Number);
    return all.filter((seat) => timeline.sees(seat) && (wasAsked(seat) || seat in logs));
  }

  // While others move, the latest decision stays, so that play does not make the panel blink.
  function update() {
    let { index } = timeline;
    while (index > 0 && !seatsWithNotes(timeline.frames[index], index).length) index -= 1;
    const frame = timeline.frames[index];
    const notes = seatsWithNotes(frame, index).map((seat) => ({
      seat,
      log: frame.logs?.[seat] ?? "",
      report: frame.forfeit && owned[seat].report,
      ...(frame.seats.includes(seat) && tracks.at(`moves${seat}`, index, update)?.value[index]),
    }));
    panel.classList.toggle(
      "with-report",
      notes.some((note) => note.report),
    );
    draw({ notes, moment: timeline.title(frame), isEarlier: frame !== timeline.frame });
    body.scrollTop = 0;
  }
  timeline.followCalmly(update);
  return panel;
};
