// The page on which a person plays. It draws the table with the viewer's own parts, and adds
// frames to the timeline as the server sends them.
"use strict";

{
  const { html, icon } = Hegemon.dom;
  const MOVE_MS = 600;
  const MAX_CATCH_UP_MS = 3500;
  const [QUICK_POLL_MS, SLOW_POLL_MS, IDLE_POLL_MS] = [60, 1000, 5000];
  const root = document.getElementById("viewer");
  const page = JSON.parse(document.getElementById("viewer-data").textContent);
  const stillness = matchMedia("(prefers-reduced-motion: reduce)");
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

  function framesOf({ frames, setting }) {
    const scenes = Hegemon.unroll(setting.scenes ?? []);
    return frames.map((frame, at) => ({ ...frame, scene: scenes[at] }));
  }

  let state = page.state;
  let isBusy = false;
  const timeline = new Hegemon.Timeline({ ...state, frames: framesOf(state) }, state.seat);
  const table = Hegemon.tables[state.table]?.(timeline, state.setting) ?? Hegemon.scene(timeline, ({ frame }) => frame.scene);
  const stage = html("div", { class: "stage" }, table);
  const choosing = Hegemon.choosing(stage, (action) => send(page.urls.move, { action }));
  const caption = html("p", { class: "latest", "aria-live": "polite" });
  const problem = html("p", { class: "problem", role: "alert", hidden: "" });
  const ending = html("div", { class: "ending" });
  const link = (href, kind, ...label) => href && html("a", { class: `button ${kind}`, href }, label);

  function complain(words) {
    [problem.textContent, problem.hidden] = [words, !words];
  }

  async function request(url, body) {
    const query = new URLSearchParams({ since: timeline.frames.length });
    if (!body) query.set("revision", state.revision);
    const headers = { "Content-Type": "application/json", ...page.headers };
    const posting = body && { method: "POST", body: JSON.stringify(body), headers };
    const signal = AbortSignal.timeout(15_000);
    const response = await fetch(`${url}?${query}`, { cache: "no-store", signal, ...posting });
    if ([403, 404].includes(response.status)) location.reload(); // which says why
    if (!response.ok) throw new Error(response.statusText);
    return response.status === 204 ? null : response.json();
  }

  async function send(url, body) {
    if (isBusy) return;
    isBusy = true;
    try {
      const next = await request(url, { move: state.move, ...body });
      complain(next.refusal ?? "");
      if (!next.refusal) await receive(next);
    } catch {
      complain("Your move did not reach the game. Try again.");
    }
    isBusy = false;
    wake();
  }

  async function receive(next) {
    state = next;
    choosing.show(null);
    timeline.players.forEach((player, seat) => (player.rank = next.players[seat].rank));
    const frames = framesOf(next);
    const ms = stillness.matches ? 0 : Math.min(MOVE_MS, MAX_CATCH_UP_MS / frames.length);
    for (const frame of frames) {
      timeline.add(frame);
      timeline.go(timeline.last, { motionMs: ms * 0.7 });
      if (frame !== frames.at(-1)) await pause(ms);
    }
    ask();
  }

  let wake = () => {};
  async function follow() {
    for (let waits = 0, isLost = false; state.mover !== null && !state.stopped; waits += 1) {
      const isOurs = !!state.turn;
      const ms = isOurs ? IDLE_POLL_MS : waits < 30 && !isLost ? QUICK_POLL_MS : SLOW_POLL_MS;
      const known = state;
      await Promise.race([pause(ms), new Promise((resolve) => (wake = resolve))]);
      if (state !== known) waits = 0;
      if (isBusy || state !== known) continue;
      try {
        const next = await request(page.urls.state);
        if (isLost) complain("");
        isLost = false;
        if (!next || (!next.frames.length && !next.stopped && next.mover === state.mover && !!next.turn === !!state.turn)) continue;
        if (isBusy || state !== known) continue;
        [isBusy, waits] = [true, 0];
        await receive(next).finally(() => (isBusy = false));
      } catch {
        isLost = true;
        complain("The game cannot be reached. This page keeps trying.");
      }
    }
  }

  function ask() {
    const { mover, seat, players, stopped, turn, verdict } = state;
    const isOver = mover === null || !!stopped;
    resign.hidden = isOver;
    root.dataset.state = isOver ? "over" : turn ? "yours" : "waiting";
    if (timeline.index < timeline.last) choosing.show(null, "You are looking at an earlier move.");
    else if (stopped) choosing.show(null, stopped);
    else if (mover === null) choosing.show(null, verdict);
    else if (turn) choosing.show(turn, "");
    else choosing.show(null, mover === seat ? "Waiting for the referee…" : `${players[mover].name} is thinking…`);
    const links = [
      mover === null && link(page.urls.replay, "primary", icon("play"), "Watch the replay"),
      link(page.urls.again, "", page.again ?? "Play again"),
    ];
    ending.replaceChildren(...(isOver ? links.filter(Boolean) : []));
  }

  function guide() {
    const line = ({ label, hint, symbol }) =>
      html("li", {}, symbol && icon(symbol), html("p", {}, html("b", {}, `${label}.`), " ", hint));
    const rules = page.urls.rules && html("a", { href: page.urls.rules, target: "_blank" }, "All the rules");
    if (!state.guide.length) return rules && html("p", { class: "guide panel" }, rules);
    const [first, ...rest] = state.guide.map(line);
    const more = html("details", {}, html("summary", {}, "How to play"), html("ul", {}, rest), rules);
    return html("section", { class: "guide panel" }, html("ul", {}, first), more);
  }

  const resign = html(
    "button",
    {
      type: "button",
      class: "button small quiet",
      click: () => confirm("Give up this game?") && send(page.urls.resign, {}),
    },
    "Resign",
  );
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
      { class: "live" },
      stage,
      html(
        "div",
        { class: "sidebar" },
        html("section", { class: "prompt panel" }, page.advice && html("p", { class: "advice" }, page.advice), caption, question, problem, controls, present, ending),
        guide(),
        Hegemon.moves(timeline),
        resign,
      ),
    ),
  );
  timeline.go(timeline.last, { motionMs: 0 });
  ask();
  // On a phone, the site's header would push the choices off the screen.
  if (question.getBoundingClientRect().top > innerHeight * 0.6) root.scrollIntoView();
  follow();
}
