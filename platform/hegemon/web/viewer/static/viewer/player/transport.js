// Play, pause, speed and steps, by button and by key.
"use strict";

Hegemon.transport = (timeline, root) => {
  const { html, icon } = Hegemon.dom;
  const { hasRounds } = timeline;
  const FRAME_MS = hasRounds ? 400 : 1100;
  const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];
  const LOADING_MS = 20;
  const RACING_MS = 60;
  const MOST_TO_MAKE_UP_MS = 200;

  let timer = null;
  let playedTo = null;

  const speed = html(
    "select",
    { "aria-label": "Speed" },
    SPEEDS.map((value) => html("option", { value, selected: value === 1 && "" }, `${value}×`)),
  );
  const toggle = html("button", { type: "button", class: "button primary", click: playOrPause });

  function setTimer(next) {
    clearTimeout(timer);
    timer = next;
    const label = timer === null ? "Play" : "Pause";
    if (toggle.getAttribute("aria-label") === label) return;
    toggle.setAttribute("aria-label", label);
    toggle.title = `${label} (Space)`;
    toggle.replaceChildren(icon(label.toLowerCase()));
    // A screen reader cannot keep up with play.
    root.querySelector(".caption")?.setAttribute("aria-live", timer === null ? "polite" : "off");
  }

  /** `due` is when this step should have been. If drawing cannot keep up, frames are skipped. */
  function advance(due) {
    const [ms, now] = [FRAME_MS / speed.value, performance.now()];
    if (timeline.isLoading && timer !== null) return setTimer(setTimeout(advance, LOADING_MS, now + LOADING_MS));
    const late = Math.min(now - due, MOST_TO_MAKE_UP_MS);
    const steps = 1 + Math.max(0, Math.floor(late / ms));
    const wait = steps * ms - late;
    playedTo = timeline.index === timeline.last ? 0 : Math.min(timeline.index + steps, timeline.last);
    setTimer(playedTo === timeline.last ? null : setTimeout(advance, wait, now + wait));
    const motionMs = hasRounds ? ms : Math.min(ms * 0.7, 500);
    timeline.go(playedTo, { motionMs, isRacing: timer !== null && ms < RACING_MS });
  }

  function playOrPause() {
    if (timer === null) advance(performance.now());
    else setTimer(null);
  }

  const steps = [
    ["first", "Start", "Home", () => 0],
    ["turn-back", hasRounds ? "Ten rounds back" : "Previous turn", "Shift+ArrowLeft", () => timeline.turn(-1)],
    ["back", `Previous ${hasRounds ? "round" : "move"}`, "ArrowLeft", () => timeline.index - 1],
    ["forward", `Next ${hasRounds ? "round" : "move"}`, "ArrowRight", () => timeline.index + 1],
    ["turn-forward", hasRounds ? "Ten rounds on" : "Next turn", "Shift+ArrowRight", () => timeline.turn(1)],
    ["last", "End", "End", () => timeline.last],
  ].map(([symbol, label, key, target]) =>
    html(
      "button",
      {
        type: "button",
        class: "button quiet",
        title: `${label} (${key.replace("Arrow", "")})`,
        "aria-label": label,
        "aria-keyshortcuts": key,
        click: () => timeline.go(target()),
      },
      icon(`step-${symbol}`),
    ),
  );
  const [backward, forward] = [steps.slice(0, 3), steps.slice(3)];

  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isOurs = target === document.body || root.contains(target) || target.contains(root);
    const needsKeys = target.matches("select, dialog *");
    if (!isOurs || needsKeys || event.altKey || event.ctrlKey || event.metaKey) return;
    const pressed = event.shiftKey ? `Shift+${key}` : key;
    const button =
      pressed === " " && !target.matches("button, summary")
        ? toggle
        : steps.find((step) => step.getAttribute("aria-keyshortcuts") === pressed);
    if (!button) return;
    event.preventDefault();
    button.click();
  });

  timeline.follow(() => {
    if (timeline.index !== playedTo) setTimer(null);
    // Not `disabled`, which would drop the keyboard's focus.
    for (const step of backward) step.setAttribute("aria-disabled", timeline.index === 0);
    for (const step of forward)
      step.setAttribute("aria-disabled", timeline.index === timeline.last);
  });

  return html(
    "div",
    { class: "transport", role: "group", "aria-label": "Playback" },
    backward,
    toggle,
    forward,
    speed,
  );
};
