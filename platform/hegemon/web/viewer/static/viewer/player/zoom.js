// Zoom and pan: by buttons, by two fingers, by Ctrl and the wheel, and by dragging.
"use strict";

/** Returns the buttons. `touch` gets each press that was no drag. */
Hegemon.zoom = (frame, image, touch) => {
  const { html } = Hegemon.dom;
  const MOST = 16;
  const DRAG_PIXELS = 6;
  const fingers = new Map();
  let [scale, x, y, dragged] = [1, 0, 0, 0];

  const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

  /** The point that is under `centre` stays there, and is then moved by `shift`. */
  function change(factor, centre, shift = [0, 0]) {
    const box = frame.getBoundingClientRect();
    const [across, down] = centre ? [centre[0] - box.x - box.width / 2, centre[1] - box.y - box.height / 2] : [0, 0];
    const drawn = Hegemon.dom.drawnBox(image);
    factor = clamp(scale * factor, 1, MOST) / scale;
    scale *= factor;
    const [roomX, roomY] = ["width", "height"].map((side) => Math.max(0, drawn[side] * factor - box[side]) / 2);
    x = clamp(across + (x - across) * factor + shift[0], -roomX, roomX);
    y = clamp(down + (y - down) * factor + shift[1], -roomY, roomY);
    const isZoomed = scale > 1.001;
    image.style.transform = isZoomed ? `translate(${x}px, ${y}px) scale(${scale})` : "";
    frame.classList.toggle("zoomed", isZoomed);
    out.setAttribute("aria-disabled", !isZoomed);
  }

  function grip() {
    const [[x1, y1], [x2, y2] = [x1, y1]] = fingers.values();
    return { centre: [(x1 + x2) / 2, (y1 + y2) / 2], span: Math.hypot(x2 - x1, y2 - y1) || 1 };
  }

  image.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    dragged = fingers.size ? Infinity : 0;
    fingers.set(event.pointerId, [event.clientX, event.clientY]);
    image.setPointerCapture(event.pointerId);
  });
  image.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = grip();
    fingers.set(event.pointerId, [event.clientX, event.clientY]);
    const { centre, span } = grip();
    const shift = [centre[0] - before.centre[0], centre[1] - before.centre[1]];
    dragged += Math.hypot(...shift);
    change(span / before.span, before.centre, shift);
  });
  image.addEventListener("pointerup", (event) => {
    if (fingers.delete(event.pointerId) && dragged < DRAG_PIXELS) touch(event);
  });
  image.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  // A touchpad's pinch comes as this too. The wheel alone still scrolls the page.
  image.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    change(Math.exp(-clamp(event.deltaY, -30, 30) / 100), [event.clientX, event.clientY]);
  });
  new ResizeObserver(() => change(1)).observe(frame);

  const button = (label, sign, factor) =>
    html("button", { type: "button", title: label, "aria-label": label, click: () => change(factor) }, sign);
  const out = button("Zoom out", "−", 1 / 2);
  return html("div", { class: "zoom" }, button("Zoom in", "+", 2), out);
};
