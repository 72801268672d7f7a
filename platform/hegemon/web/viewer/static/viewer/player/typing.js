// For a move that no list can hold: a form with the fields of the game's example, or plain text.
"use strict";

Hegemon.typing = ({ examples = [], isText, view }, play) => {
  const { html } = Hegemon.dom;
  const MAX_FIELDS = 40;
  const NOTHING = "(none)"; // leaves its field out, as for a piece that gets no order
  const isObject = (value) => value !== null && typeof value === "object";
  const leaves = (value) => (isObject(value) ? Object.values(value).flatMap(leaves) : [value]);

  const text = html("textarea", { "aria-label": "Your move", rows: 4, spellcheck: "false" });
  const fields = html("div", { class: "fields" });
  const whole = { move: structuredClone(examples[0]) };
  const write = () => (text.value = whole.move == null ? "" : JSON.stringify(whole.move));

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
      const isMap = Object.values(value).every((one) => typeof one === "string") && parent !== whole;
      const parts = Object.keys(value).map((inner) => {
        const own = near.map((one) => one[inner]);
        const name = Array.isArray(value) ? `${Number(inner) + 1}` : Hegemon.typing.title(inner);
        return field(value, inner, name, own, isMap ? [...leaves(near), ...(Array.isArray(value) ? [] : [NOTHING])] : own);
      });
      return parent === whole ? parts : html("fieldset", {}, html("legend", {}, title), parts);
    }
    const [control, read] = controlFor(value, words);
    control.addEventListener("input", () => {
      parent[key] = read(control);
      if (parent[key] === NOTHING) delete parent[key];
      text.setCustomValidity("");
      write();
    });
    return html("label", {}, html("span", {}, title), control);
  }

  function drawFields() {
    const fits = whole.move != null && leaves(whole.move).length <= MAX_FIELDS;
    fields.replaceChildren(...(fits ? [field(whole, "move", "Move", examples, examples)].flat() : []));
  }

  text.addEventListener("input", () => {
    try {
      if (!isText) whole.move = JSON.parse(text.value);
      text.setCustomValidity("");
      drawFields();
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
  const asText = html("details", { open: !fields.firstChild && "" }, html("summary", {}, "Write it as a bot would"));
  const send = html("button", { type: "button", class: "button primary", click }, "Play it");
  if (isText) return [text, send];
  asText.append(text, html("p", {}, "A bot would be told:"), html("pre", { tabindex: 0 }, JSON.stringify(view)));
  return [fields, send, asText];
};

Hegemon.typing.title = (field) => field.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
