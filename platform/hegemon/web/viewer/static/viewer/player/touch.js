// Buttons that lie over the table, on the places that a person may touch now.
// A place is a `box` of the picture, or the name of a `data-zone` that a game's script draws.
"use strict";

Hegemon.touch = (stage) => {
  const { html, drawnBox } = Hegemon.dom;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const node = html("div", {
    class: "touch",
    role: "group",
    "aria-label": "Places on the table. Arrow keys move between them.",
    keydown: moveWithArrows,
  });
  const arrows = html("div", { class: "orders" });
  let lit = [];
  let orders = [];

  function boxOnPage([x, y, width, height]) {
    const { left, top, width: across, height: down } = drawnBox(stage.querySelector("img"));
    return new DOMRect(left + x * across, top + y * down, width * across, height * down);
  }

  function arrange() {
    const origin = node.getBoundingClientRect();
    for (const { button, measure } of lit) {
      const { x, y, width, height } = measure();
      const sides = { left: x - origin.x, top: y - origin.y, width, height };
      for (const [side, pixels] of Object.entries(sides)) button.style[side] = `${pixels}px`;
    }
    const arrow = ({ steps }) => {
      const [from, to] = [steps[0], steps.at(-1)].map(({ box }) => boxOnPage(box));
      const [x, y] = [from.x + from.width / 2 - origin.x, from.y + from.height / 2 - origin.y];
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const length = `${Math.hypot(dx, dy) || from.width / 2}px`;
      return html("span", { "--x": `${x}px`, "--y": `${y}px`, "--length": length, "--turn": `${Math.atan2(dy, dx)}rad` });
    };
    arrows.replaceChildren(...orders.map(arrow));
  }

  function moveWithArrows(event) {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [dx, dy] = ARROWS[event.key];
    const from = event.target.getBoundingClientRect();
    const distance = (button) => {
      const { x, y } = button.getBoundingClientRect();
      const ahead = (x - from.x) * dx + (y - from.y) * dy;
      return ahead > 1 ? ahead + 2 * Math.abs((x - from.x) * dy + (y - from.y) * dx) : Infinity;
    };
    const [next] = [...node.children]
      .filter((button) => distance(button) < Infinity)
      .sort((one, other) => distance(one) - distance(other));
    if (!next) return;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }

  /** Each offer has a `step`, a `label`, and what to do on a `click`. */
  function show(offers) {
    lit = offers.flatMap(({ step, label, click, kind }) => {
      const zones = [...stage.querySelectorAll(`[data-zone="${step.place}"]`)];
      const measures = step.box
        ? [() => boxOnPage(step.box)]
        : zones.map((zone) => () => zone.getBoundingClientRect());
      const attributes = { type: "button", class: kind, title: label, "aria-label": label, click };
      return measures.map((measure) => ({ button: html("button", attributes), measure }));
    });
    lit.forEach(({ button }, index) => (button.tabIndex = index ? -1 : 0));
    node.replaceChildren(...lit.map(({ button }) => button));
    arrange();
  }

  /** Each is an arrow from its first place to its last. */
  function showOrders(choices) {
    orders = choices;
    arrange();
  }

  new ResizeObserver(arrange).observe(stage);
  stage.addEventListener("load", arrange, true);
  stage.append(node, arrows);
  return { node, show, showOrders };
};
