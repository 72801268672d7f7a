// The viewer's files are classic scripts, so that they can also be joined into one offline page.
// They share this one name. Text reaches the page only as text nodes and attribute values.
"use strict";

const Hegemon = { tables: Object.create(null) };

{
  // An offline page has no address for its script, and holds the symbols itself.
  const { src } = document.currentScript;
  const symbols = src ? new URL("../symbols.svg", src).href : "";

  /** Absent attributes and children may be given as null, undefined or false. */
  function fill(node, attributes, children) {
    const present = (value) => value !== null && value !== undefined && value !== false;
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") node.addEventListener(name, value);
      else if (name.startsWith("--")) node.style.setProperty(name, value);
      else if (present(value)) node.setAttribute(name, value);
    }
    node.append(...children.flat().filter(present));
    return node;
  }

  const html = (tag, attributes = {}, ...children) =>
    fill(document.createElement(tag), attributes, children);

  const svg = (tag, attributes = {}, ...children) =>
    fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

  const icon = (name, attributes = {}) =>
    svg(
      "svg",
      { class: "icon", "aria-hidden": "true", ...attributes },
      // A game's own symbols are in the page.
      svg("use", { href: `${document.querySelector(`symbol#${name}`) ? "" : symbols}#${name}` }),
    );

  const seatMark = (seat) =>
    html(
      "span",
      { class: `seat-mark seat-${seat}` },
      html("span", {}, html("span", { class: "visually-hidden" }, "Seat "), seat),
    );

  /** A function that refills `node`, but only when its argument has changed. */
  function redrawing(node, draw) {
    let drawn;
    return (state) => {
      const signature = JSON.stringify(state);
      if (signature === drawn) return;
      drawn = signature;
      node.replaceChildren();
      fill(node, {}, draw(state));
    };
  }

  const counted = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

  const short = (number) => Number(number.toFixed(2));

  /** Where on the screen an image's picture is. It keeps its shape, so it may not fill the element. */
  function drawnBox(image) {
    const { x, y, width, height } = image.getBoundingClientRect();
    const shape = image.naturalWidth / image.naturalHeight || 1;
    const across = Math.min(width, height * shape);
    const down = across / shape;
    return new DOMRect(x + (width - across) / 2, y + (height - down) / 2, across, down);
  }

  Hegemon.dom = { html, svg, icon, seatMark, redrawing, counted, short, drawnBox };
}
