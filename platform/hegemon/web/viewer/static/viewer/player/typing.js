// For a move that no list can hold: a form with the fields of the game's example, or plain text.
// Its `choices` are parts of the move, which the person adds by touching the picture.
"use strict";

Hegemon.typing = ({ examples = [], choices = [], isText, view }, play, onChange) => {
  const { html } = Hegemon.dom;
  const MAX_FIELDS = 40;
  const NOTHING = "(none)"; // leaves its field out, as for a piece that gets no order
  const isObject = (value) => value !== null && typeof value === "object";
  const isMap = (value) => isObject(value) && !Array.isArray(value);
  const leaves = (value) => (isObject(value) ? Object.values(value).flatMap(leaves) : [value]);

  const text = html("textarea", { "aria-label": "Your move", rows: 4, spellcheck: "false" });
  const fields = html("div", { class: "fields" });
  const parts = choices.map(({ action }) => action);
  const whole = { move: structuredClone(parts.length ? without(examples[0], parts) : examples[0]) };
  const write = () => (text.value = whole.move == null ? "" : JSON.stringify(whole.move));

  /** So that the move does nothing that the person has not asked for. */
  function without(value, marked) {
    if (!isMap(value)) return value === true ? false : value;
    const kept = Object.keys(value).filter((key) => marked.every((part) => !(key in part) || isMap(part[key])));
    return Object.fromEntries(kept.map((key) => [key, without(value[key], marked.map((part) => part[key]).filter(isMap))]));
  }

  const merged = (value, part) =>
    isMap(part) && isMap(value)
      ? { ...value, ...Object.fromEntries(Object.keys(part).map((key) => [key, merged(value[key], part[key])])) }
      : structuredClone(part);
  const has = ({ action }) => JSON.stringify(merged(whole.move, action)) === JSON.stringify(whole.move);

  /** Of pieces that share a place, one with no order yet goes first. */
  function add(open) {
    const isNew = ({ action }) => leaves(merged(whole.move, action)).length > leaves(whole.move).length;
    whole.move = merged(whole.move, (open.find(isNew) ?? open.find((one) => !has(one)) ?? open[0]).action);
    text.setCustomValidity("");
    write();
    drawFields();
  }

  /** With the function that reads it. */
  function controlFor(value, words) {
    if (typeof value === "boolean") return [html("input", { type: "checkbox", checked: value && "" }), (node) => node.checked];
    if (typeof value === "number") return [html("input", { type: "number", step: "any", required: "", value }), (node) => node.valueAsNumber];
    const options = [...new Set([value, ...words])].filter((word) => typeof word === "string").sort();
    if (value === null || options.length < 2) return [html("input", { value }), (node) => node.value];
    const select = html("select", {}, options.map((word) => html("option", { selected: word === value && "" }, word)));
    return [select, (node) => options[node.selectedIndex]];
  }

  /** `seen` is what the examples have in this place. A word may be any that its neighbours have. */
  function field(parent, key, title, seen, words) {
    const value = parent[key];
    if (isObject(value)) {
      const near = seen.filter(isObject);
      const isOfWords = Object.values(value).every((one) => typeof one === "string") && parent !== whole;
      const inside = Object.keys(value).map((inner) => {
        const own = near.map((one) => one[inner]);
        const name = Array.isArray(value) ? `${Number(inner) + 1}` : Hegemon.typing.title(inner);
        return field(value, inner, name, own, isOfWords ? [...leaves(near), ...(isMap(value) ? [NOTHING] : [])] : own);
      });
      return parent === whole || !inside.length ? inside : html("fieldset", {}, html("legend", {}, title), inside);
    }
    const [control, read] = controlFor(value, words);
    control.addEventListener("input", () => {
      parent[key] = read(control);
      if (parent[key] === NOTHING) delete parent[key];
      text.setCustomValidity("");
      write();
      onChange();
    });
    return html("label", {}, html("span", {}, title), control);
  }

  function drawFields() {
    const fits = whole.move != null && leaves(whole.move).length <= MAX_FIELDS;
    fields.replaceChildren(...(fits ? [field(whole, "move", "Move", examples, examples)].flat(2) : []));
  }

  text.addEventListener("input", () => {
    try {
      if (!isText) whole.move = JSON.parse(text.value);
      text.setCustomValidity("");
      drawFields();
      onChange();
    } catch (error) {
      text.setCustomValidity(`That is not JSON: ${error.message}`);
    }
  });

  function click() {
    if (!text.validity.valid) asText.open = true;
    if (![text, ...fields.querySelectorAll("input")].every((input) => input.reportValidity())) return;
    play(isText ? text.value.replace(/\n?$/, "\n") : (whole.move ?? null));
  }

  write();
  drawFields();
  const asText = html("details", { open: !fields.firstChild && !parts.length && "" }, html("summary", {}, "Write it as a bot would"));
  const send = html("button", { type: "button", class: "button primary", click }, "Play it");
  if (!isText) asText.append(text, html("p", {}, "A bot would be told:"), html("pre", { tabindex: 0 }, JSON.stringify(view)));
  return { nodes: isText ? [text, send] : [fields, send, asText], add, has };
};

Hegemon.typing.title = (field) => field.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
