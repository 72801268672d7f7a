// The race chart, which is also the scrubber: a slider lies over it.
"use strict";

Hegemon.race = (timeline, measures) => {
  const { html, svg, seatMark, short } = Hegemon.dom;
  const { players, positions, frames, last } = timeline;
  const DASHES = ["none", "7 3", "2 3", "9 3 2 3"];
  // In hundredths of the height. It keeps level lines side by side, where one would hide the rest.
  const LANE = Math.min(3, 12 / players.length);
  const MAX_STEPS = 10;

  let measure = 0;
  const plot = svg("svg", { viewBox: `0 0 ${last} 100`, preserveAspectRatio: "none" });
  const scale = html("div", { class: "race-scale", "aria-hidden": "true" });
  const values = players.map(() => html("b"));
  const slider = html("input", {
    type: "range",
    min: 0,
    max: last,
    "aria-label": timeline.hasRounds ? "Round" : "Move",
    input: () => timeline.go(slider.valueAsNumber, { motionMs: 0 }),
  });
  const choices = measures.map(({ title }, index) =>
    html("button", { type: "button", class: "eyebrow", click: () => choose(index) }, title),
  );
  const line = (seat, d) =>
    svg("path", { class: `seat-${seat}`, "stroke-dasharray": DASHES[seat % 4], d });

  function choose(index) {
    measure = index;
    const { best, worst, isChances } = measures[measure];
    const height = (value) => 6 + 88 * Math.min(1, (value - best) / (worst - best));
    const steps = Math.min(MAX_STEPS, Math.ceil(Math.abs(worst - best)));
    const rules = Array.from({ length: steps + 1 }, (_, step) =>
      svg("path", { class: "rule", d: `M0 ${6 + (88 * step) / steps}H${last}` }),
    );
    const lane = (seat) => (isChances ? 0 : (seat - (players.length - 1) / 2) * LANE);
    const lines = players.map((_, seat) => {
      const heights = positions.map(({ race }) => height(race[measure][seat]) + lane(seat));
      const turns = heights.map((y, x) => (x && y !== heights[x - 1] ? `H${x}V${y}` : ""));
      return line(seat, `M0 ${heights[0]}${turns.join("")}H${last}`);
    });
    const forfeits = frames.flatMap((frame, x) =>
      frame.forfeit ? svg("path", { class: "forfeit", d: `M${x} 0V100` }) : [],
    );
    const mistakes = frames.flatMap(({ mistake }, x) => {
      if (!mistake) return [];
      const { seat } = mistake;
      const d = `M${x} ${height(positions[x].race[measure][seat]) + lane(seat)}h0`;
      return svg("path", { class: `mistake seat-${seat} ${mistake.grade}`, d });
    });
    plot.replaceChildren(...rules, ...forfeits, ...lines, ...mistakes);
    scale.replaceChildren(...[best, worst].map((end) => html("span", {}, short(end))));
    choices.forEach((choice, other) => choice.setAttribute("aria-pressed", other === measure));
    showValues();
  }

  function showValues() {
    const unit = measures[measure].isChances ? "%" : "";
    const now = positions[timeline.index].race[measure];
    values.forEach((value, seat) => (value.textContent = short(now[seat]) + unit));
  }

  const chart = html(
    "div",
    { class: "race-chart" },
    scale,
    html("div", { class: "race-plot", "aria-hidden": "true" }, plot),
    slider,
  );
  timeline.followCalmly(() => {
    slider.value = timeline.index;
    slider.setAttribute("aria-valuetext", timeline.title());
    chart.style.setProperty("--progress", timeline.index / last);
    showValues();
  });
  choose(measures.at(-1).isChances ? measures.length - 1 : 0);

  const legend = players.map(({ name }, seat) =>
    html(
      "li",
      { title: name },
      seatMark(seat),
      svg("svg", { viewBox: "0 0 20 4", "aria-hidden": "true" }, line(seat, "M0 2H20")),
      values[seat],
    ),
  );
  return html(
    "section",
    { class: "race", "aria-label": "The race" },
    html("header", {}, html("div", {}, choices), html("ul", { class: "race-legend" }, legend)),
    chart,
  );
};
