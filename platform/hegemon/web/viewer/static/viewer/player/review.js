// A game's review: the moves that cost most, and maybe the chances. On a site it can be asked for.
"use strict";

Hegemon.review = (timeline, measures, review, playOn) => {
  const { html, icon, seatMark, counted } = Hegemon.dom;
  const MOVES_LISTED = 3;
  const POLL_MS = 1000;
  const percent = (share) => `${Math.round(share * 100)}%`;
  const marks = new Map();

  function chartChances() {
    const winners = timeline.players.filter(({ rank }) => rank === 1).length;
    const result = timeline.players.map(({ rank }) => (rank === 1) / winners);
    timeline.frames.forEach((frame, index) => {
      const position = timeline.positions[index];
      const chances = frame.anchor === "end" ? result : review.chances[frame.made];
      position.race = [...position.race, chances.map((chance) => Math.round(chance * 100))];
    });
    measures.push({ title: "Chance of winning", best: 100, worst: 0, isChances: true });
  }

  /** Opens a table at the position before the move, in its mover's seat. */
  function tryButton(move, seat, advice) {
    const moves = timeline.frames[timeline.indexOfMove(move) - 1].made;
    const fields = Object.entries({ ...playOn.fields, moves, seat, advice: `The review of move ${move}: ${advice}` });
    return html(
      "form",
      { class: "try-better", method: "post", action: playOn.url },
      fields.map(([name, value]) => html("input", { type: "hidden", name, value })),
      html("button", { class: "button small" }, icon("play"), "Try the better move"),
    );
  }

  function markMistakes() {
    review.seats.forEach(({ costly }, seat) => {
      for (const { move, loss, lesson: advice } of costly) {
        const grade = loss >= 0.2 ? "danger" : "warning";
        const tryIt = () => (playOn ? [tryButton(move, seat, advice)] : []);
        marks.set(move, { cost: `−${percent(loss)}`, grade, advice, seat, tryIt });
        timeline.frames[timeline.indexOfMove(move)].mistake ??= marks.get(move);
      }
    });
  }

  function mistake({ move }) {
    const index = timeline.indexOfMove(move);
    const { cost, grade, advice, tryIt } = marks.get(move);
    function click() {
      timeline.go(index);
      document.querySelector("#viewer .stage").scrollIntoView({ block: "nearest" });
    }
    const node = html(
      "button",
      { type: "button", click },
      html("span", { class: `badge ${grade}` }, cost),
      html(
        "span",
        {},
        html("b", {}, `${timeline.title(timeline.frames[index])}. `),
        timeline.frames[index].text,
        html("small", { class: "advice" }, advice),
      ),
    );
    timeline.follow(() => node.setAttribute("aria-current", timeline.index === index));
    return html("li", {}, node, tryIt());
  }

  function summary({ costly }, seat) {
    const [worst, rest] = [costly.slice(0, MOVES_LISTED), costly.slice(MOVES_LISTED)];
    const more = html("details", {}, html("summary", {}, `${rest.length} more`), html("ul", {}, rest.map(mistake)));
    const list = html("div", {}, html("ul", {}, worst.map(mistake)), rest.length > 0 && more);
    timeline.follow(() => (list.hidden = !timeline.sees(seat))); // it may name hidden cards
    const count = costly.length ? counted(costly.length, "costly move") : "No costly move was found";
    return html(
      "section",
      {},
      html("h3", {}, seatMark(seat), html("bdi", {}, timeline.players[seat].name)),
      html("p", { class: "muted" }, `${count}${costly.length > 1 ? ", the worst first" : ""}.`),
      list,
    );
  }

  function offer() {
    const status = html("p", { role: "status" });
    const click = () => ask("POST");
    const button = html("button", { type: "button", class: "button primary", click }, icon("star"), "Review this game");
    function show({ url, note, status: state }) {
      const words = { waiting: "The review is in the queue…", running: "Judging every move…" };
      status.textContent = note ?? words[state] ?? "See the moves that cost most, each with a better one.";
      button.hidden = !url || !!state;
      if (state) setTimeout(ask, POLL_MS, "GET");
    }
    async function ask(method) {
      try {
        const answer = await (await fetch(review.url, { method, headers: review.headers })).json();
        if (answer.seats) location.reload(); // the address keeps the move
        else show(answer);
      } catch {
        show({ url: review.url, note: "The site did not answer. Try again." });
      }
    }
    show(review);
    if (review.url && !review.status && location.search === "?review") click();
    return html("div", { class: "review-offer" }, status, button);
  }

  // Before the other parts are made, as they show what these add.
  if (review.chances?.length) chartChances();
  if (review.seats) markMistakes();
  return html(
    "section",
    { class: "review panel" },
    html("h2", { class: "eyebrow" }, "Review"),
    review.seats ? html("div", { class: "review-seats" }, review.seats.map(summary)) : offer(),
    review.legend && html("p", { class: "muted" }, review.legend),
  );
};
