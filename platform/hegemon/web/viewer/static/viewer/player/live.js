// The page on which a person plays. It draws the table with the viewer's own parts, and adds
// frames to the timeline as the server sends them.
"use strict";

{
  const { html, icon } = Hegemon.dom;
  const MOVE_MS = 600;
  const [FANFARE_MS, SLOW_ANSWER_MS] = [2600, 400];
  const MAX_CATCH_UP_MS = 3500;
  const [QUICK_POLL_MS, SLOW_POLL_MS, IDLE_POLL_MS] = [60, 1000, 5000];
  const root = document.getElementById("viewer");
  const page = JSON.parse(document.getElementById("viewer-data").textContent);
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");

  function framesOf({ frames, setting }) {
    const scenes = Hegemon.unroll(setting.scenes ?? []);
    return frames.map((frame, at) => ({ ...frame, scene: scenes[at] }));
  }

  let state = page.state;
  /** What the person has done, until the server has answered it. */
  const outbox = [];
  const timeline = new Hegemon.Timeline({ ...state, frames: framesOf(state) }, state.seat);
  const table = Hegemon.tables[state.table]?.(timeline, state.setting) ?? Hegemon.scene(timeline, ({ frame }) => frame.scene);
  const stage = html("div", { class: "stage" }, table);
  const choosing = Hegemon.choosing(stage, (action) => send(page.urls.move, { action }));
  const caption = html("p", { class: "latest", "aria-live": "polite" });
  const [problem, outage] = [0, 1].map(() => html("p", { class: "problem", role: "alert", hidden: "" }));
  const advice = page.advice && html("p", { class: "advice" }, page.advice);
  const ending = html("div", { class: "ending" });
  const link = (href, kind, ...label) => href && html("a", { class: `button ${kind}`, href }, label);
  const say = (node, words) => ([node.textContent, node.hidden] = [words, !words]);
  const request = Hegemon.connection(page.headers, (words) => say(outage, words));

  const isOver = () => state.mover === null || !!state.stopped;
  const isResigning = () => outbox.some(({ url }) => url === page.urls.resign);
  const moversOf = ({ mover, stopped }) => (mover === null || stopped ? [] : [mover]);

  let wake = () => {};
  /** It ends as soon as the person does something. */
  const pause = (ms) =>
    new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, outbox.length ? 0 : ms);
    });

  function send(url, body) {
    if (body.action !== undefined && outbox.length) return;
    const order = { url, body: { move: state.move, ...body } };
    outbox.push(order);
    say(problem, "");
    root.dataset.state = "sending";
    setTimeout(() => outbox.includes(order) && (sending.hidden = false), SLOW_ANSWER_MS);
    wake();
  }

  async function receive(next) {
    choosing.show(null);
    resign.hidden ||= next.mover === null; // the game is over, though its last moves are yet to be shown
    const frames = framesOf(next);
    timeline.players.forEach((player, seat) => (player.rank = next.players[seat].rank));
    const ms = stillness.matches ? 0 : Math.min(MOVE_MS, MAX_CATCH_UP_MS / frames.length);
    for (const [at, frame] of frames.entries()) {
      timeline.add(frame);
      timeline.waiting = frames[at + 1] ? (frames[at + 1].seats ?? []) : moversOf(next);
      timeline.go(timeline.last, { motionMs: ms * 0.7 });
      if (frames[at + 1]) await pause(ms);
    }
    timeline.waiting = moversOf(next);
    if (!frames.length) timeline.go(timeline.index);
    state = next;
    if (next.verdict) fanfare(next);
  }

  const hasNews = (next) =>
    next.frames.length || next.stopped || next.move !== state.move || next.mover !== state.mover || !next.turn !== !state.turn;

  /** One request at a time, so that no answer can overtake another. */
  async function follow() {
    for (let polls = 0; !isOver(); polls += 1) {
      await pause(state.turn ? IDLE_POLL_MS : polls < 30 ? QUICK_POLL_MS : SLOW_POLL_MS);
      const [order] = outbox;
      const since = timeline.frames.length;
      const next = order
        ? await request(order.url, { since }, order.body)
        : await request(page.urls.state, { since, revision: state.revision }, null, () => !outbox.length);
      if (order) [sending.hidden, polls] = [!!outbox.shift(), 0];
      if (next?.refusal) {
        say(problem, next.refusal);
        root.dataset.state = state.turn ? "yours" : "waiting"; // what was typed stays
      } else if (next && (order || hasNews(next))) {
        [isShowingMoves, polls] = [true, 0];
        await receive(next);
        isShowingMoves = false;
        ask();
      } else if (next) state.revision = next.revision;
    }
  }

  function fanfare({ verdict, outcome }) {
    const words = html("p", {}, outcome === "won" && icon("crown"), verdict);
    const node = html("div", { class: `fanfare ${outcome}`, "aria-hidden": "true" }, words);
    stage.append(node);
    setTimeout(() => node.remove(), FANFARE_MS);
  }

  function rematch() {
    const token = { type: "hidden", name: "csrfmiddlewaretoken", value: page.headers?.["X-CSRFToken"] };
    const label = state.players.length > 1 ? "Rematch" : "Play again";
    const button = html("button", { class: "button primary" }, label);
    return html("form", { method: "post", action: page.urls.rematch }, html("input", token), button);
  }

  let isShowingMoves = false;
  function ask() {
    const { mover, seat, players, stopped, turn, verdict } = state;
    const isOut = timeline.forfeits[seat] !== undefined;
    if (timeline.index < timeline.last) return choosing.show(null, "You are looking at an earlier move.");
    if (isShowingMoves) return choosing.show(null);
    resign.hidden = isOver() || isOut || isResigning();
    root.dataset.state = isOver() ? "over" : outbox.length ? "sending" : turn ? "yours" : "waiting";
    root.dataset.outcome = state.outcome ?? "";
    if (isOver()) choosing.show(null, stopped || verdict);
    else if (isOut) choosing.show(null, "You are out. The others play the game to its end.");
    else if (turn) choosing.show(turn, "");
    else choosing.show(null, mover === seat ? "Waiting for the referee…" : `${players[mover].name} is thinking…`);
    if (!isOver()) return;
    sending.hidden = true;
    const parts = [
      page.urls.rematch && rematch(),
      mover === null && link(page.urls.replay, "", icon("play"), "Watch the replay"),
      players.length > 1 && link(page.urls.lobby, "", "Another bot"),
    ];
    ending.replaceChildren(...parts.filter(Boolean));
  }

  function guide() {
    const line = ({ label, hint, symbol }) =>
      html("li", {}, symbol && icon(symbol), html("p", {}, label && html("b", {}, `${label}. `), hint));
    const rules = page.urls.rules && html("a", { href: page.urls.rules, target: "_blank" }, "All the rules");
    const [first, ...rest] = state.guide.map(line);
    const more = rest.length ? html("details", {}, html("summary", {}, "How to play"), html("ul", {}, rest), rules) : rules;
    return (first || more) && html("section", { class: "guide panel" }, html("ul", {}, first), more);
  }

  function giveUp() {
    if (!confirm("Give up this game?")) return;
    resign.hidden = true;
    send(page.urls.resign, {});
  }
  const resign = html("button", { type: "button", class: "button small quiet", click: giveUp }, "Resign");
  const sending = html("p", { class: "muted", role: "status", hidden: "" }, "Sending…");
  const present = html(
    "button",
    { type: "button", class: "button primary", click: () => timeline.go(timeline.last) },
    "Back to the game",
  );
  let wasPast = false;
  timeline.follow(() => {
    const isPast = timeline.index < timeline.last;
    caption.textContent = timeline.text();
    present.hidden = !isPast;
    if (isPast || wasPast) queueMicrotask(ask); // when the table has been drawn
    wasPast = isPast;
  });

  const [question, controls] = choosing.nodes;
  root.replaceChildren(
    html(
      "div",
      { class: "live casual" },
      stage,
      html(
        "div",
        { class: "sidebar" },
        html("section", { class: "prompt panel" }, advice, caption, question, problem, outage, sending, controls, present, ending),
        guide(),
        Hegemon.moves(timeline),
        resign,
      ),
    ),
  );
  timeline.waiting = moversOf(state);
  timeline.go(timeline.last, { motionMs: 0 });
  ask();
  // On a phone, the site's header would push the choices off the screen.
  const reveal = () => question.getBoundingClientRect().top > innerHeight * 0.6 && root.scrollIntoView();
  reveal();
  stage.addEventListener("load", reveal, { capture: true, once: true }); // a picture has no height till then
  follow();
}
