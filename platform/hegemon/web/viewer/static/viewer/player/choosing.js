// Asks the person for a move. A choice is an action with the steps that lead to it, and a step is
// a place on the table or a button. Choices that begin alike share their first steps.
"use strict";

Hegemon.choosing = (stage, play) => {
  const { html, icon } = Hegemon.dom;
  const [MAX_BUTTONS, MAX_LONG_BUTTONS] = [60, 5];
  const DOUBLE_TAP_MS = 500;
  const touch = Hegemon.touch(stage);
  const question = html("p", { class: "question", "aria-live": "polite" });
  const controls = html("div", { class: "choices" });

  let turn = null;
  let form = null;
  let path = [];
  const keyOf = (step) => JSON.stringify(step);
  const isPlace = (step) => step.box || step.place;
  // Such a cell gets a dot, which would hide a card's number.
  const isBareCell = ({ box, has_text }) => box && !has_text && Math.max(box[2], box[3]) < 0.35;

  /** The steps that may come next after `taken`, each with the choices that it leaves open. */
  function nextSteps(taken) {
    const steps = new Map();
    for (const choice of turn.choices) {
      if (!taken.every((step, at) => keyOf(step) === keyOf(choice.steps[at]))) continue;
      const step = choice.steps[taken.length] ?? { label: choice.label, hint: choice.hint };
      if (!steps.has(keyOf(step))) steps.set(keyOf(step), { step, open: [] });
      steps.get(keyOf(step)).open.push(choice);
    }
    return [...steps.values()];
  }

  function offer(taken, { step, open }, kind) {
    const isLast = open.every(({ steps }) => steps.length <= taken.length + 1);
    const isDecided = isLast && (open.length === 1 || !isPlace(step));
    const names = open.slice(0, 3).map(({ label }) => label);
    const label = step.label ?? names.join(", ") + (open.length > 3 ? ", …" : "");
    function click() {
      if (form && isLast) form.add(open);
      else if (isDecided) return play(open[0].action);
      follow(form && isLast ? [] : [...taken, step]);
    }
    return { step, label, click, kind: kind ?? (isLast && isBareCell(step) ? "target" : "lit") };
  }

  function follow(steps) {
    path = steps;
    draw();
    focus();
    if (path.length) touch.node.firstChild?.scrollIntoView({ block: "nearest" });
  }

  const button = ({ step, label, click }) =>
    html(
      "button",
      { type: "button", class: `button choice ${step.primary ? "primary" : ""}`, click },
      step.symbol && icon(step.symbol),
      html(
        "span",
        {},
        html("b", {}, label),
        step.tag && html("span", { class: "badge" }, step.tag),
        step.hint ? html("small", {}, step.hint) : null,
      ),
    );

  /** Many buttons with hints would not fit the screen, so they share one line for them. */
  function group(field, offers) {
    const isShort = offers.every(({ step }) => !step.hint && !step.symbol);
    const isDense = !isShort && offers.length > MAX_LONG_BUTTONS;
    const isTiny = isShort && offers.every(({ label }) => label.length <= 3);
    const kind = isShort ? `short ${isTiny ? "tiny" : ""}` : `long ${isDense ? "dense" : ""}`;
    const shared = html("p", { class: "shared-hint", "aria-hidden": "true" }, "Point at a button to see what it does.");
    const explain = ({ target }) =>
      (shared.textContent = target.closest(".choice")?.querySelector("small")?.textContent ?? shared.textContent);
    const title = field && Hegemon.typing.title(field);
    return [
      title && html("p", { class: "eyebrow" }, title),
      html("div", { class: kind, role: "group", "aria-label": title, pointerover: explain, focusin: explain }, offers.map(button)),
      isDense && shared,
    ];
  }

  function list(offers) {
    const buttons = html("div", { class: "groups" });
    const more = html("p", { class: "muted" });
    function fill(words) {
      const found = offers.filter(({ label }) => label.toLowerCase().includes(words.toLowerCase()));
      const shown = found.slice(0, MAX_BUTTONS);
      const fields = [...new Set(shown.map(({ step }) => step.field))];
      const groups = fields.flatMap((field) => group(field, shown.filter(({ step }) => step.field === field)));
      buttons.replaceChildren(...groups.filter(Boolean));
      more.textContent = `${found.length - MAX_BUTTONS} more. Type to find them.`;
      more.hidden = found.length <= MAX_BUTTONS;
    }
    fill("");
    const input = ({ target }) => fill(target.value);
    const find = { type: "search", placeholder: "Find a move", "aria-label": "Find a move", input };
    return [offers.length > MAX_BUTTONS && html("input", find), buttons, more];
  }

  function draw() {
    const offers = turn?.choices ? nextSteps(path).map((next) => offer(path, next)) : [];
    const back = () => follow(path.slice(0, -1));
    const places = offers.filter(({ step }) => isPlace(step));
    const isOffered = (step) => places.some((one) => keyOf(one.step) === keyOf(step));
    // After one piece is touched, another may be touched in its stead.
    const others = (path[0]?.box ? nextSteps([]) : [])
      .filter(({ step }) => step.box && !isOffered(step))
      .map((next) =>
        keyOf(next.step) === keyOf(path[0])
          ? { ...offer([], next, "chosen"), click: () => follow([]) }
          : offer([], next, "other"),
      );
    const filled = path.filter(({ field }) => field).map(({ field, label }) => `${Hegemon.typing.title(field)}: ${label}. `);
    const hint = places.length ? "Touch where it goes." : `${filled.join("")}Choose one.`;
    if (turn) question.textContent = path.length ? (path.at(-1).then ?? hint) : turn.question;
    const parts = form ? [...form.nodes] : list(offers.filter((o) => !isPlace(o.step)));
    if (path.length) parts.push(html("button", { type: "button", class: "button", click: back }, "Back"));
    controls.replaceChildren(...parts.filter(Boolean));
    touch.show([...places, ...others]);
    showOrders();
  }

  const showOrders = () => touch.showOrders((form && turn.choices?.filter(form.has)) ?? []);

  // Only for those who play by keyboard. For the others, a ring would look like advice.
  let usesKeys = false;
  function focus() {
    const first = touch.node.firstChild ?? controls.querySelector("input, select, textarea, button");
    if (usesKeys && document.activeElement === document.body) first?.focus();
  }
  document.addEventListener("pointerdown", () => (usesKeys = false));
  document.addEventListener("keydown", (event) => {
    usesKeys = true;
    if (event.key === "Escape" && path.length) follow(path.slice(0, -1));
    // The focus goes on to the next choice, which a key that is held down would take too.
    if (event.repeat && event.key === "Enter" && event.target.matches("button")) event.preventDefault();
  });

  /** The second half of a double tap lands on this, and not on what has come under the finger. */
  function shield({ target, currentTarget, detail, clientX, clientY }) {
    // An order on the picture sends nothing, and the next is often a finger's width away.
    if (!detail || !target.closest("button") || (form && currentTarget === touch.node)) return;
    const node = html("div", { class: "tap-shield", "--x": `${clientX}px`, "--y": `${clientY}px` });
    node.addEventListener("mousedown", (event) => event.preventDefault()); // or it would select text
    document.body.append(node);
    setTimeout(() => node.remove(), DOUBLE_TAP_MS);
  }
  for (const node of [touch.node, controls]) node.addEventListener("click", shield, true);

  /** With no turn, it says `words` and offers nothing. */
  function show(next, words = "") {
    question.textContent = words;
    if (next === turn && !next) return;
    if (next !== turn) form = next?.examples || next?.isText ? Hegemon.typing(next, play, showOrders) : null;
    turn = next;
    follow([]);
  }
  return { nodes: [question, controls], show };
};
