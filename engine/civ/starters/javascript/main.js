// A CIV bot. Edit `choose` to improve it. It needs only Node: node main.js

const readline = require("node:readline");

// Return one of `legal`. What you write with console.error goes to your log.
function choose(view, legal, seat, random) {
  const area = view.players[seat].area;

  // Build the largest domain, with chance deciding between equals.
  const [best] = legal
    .filter((action) => action.startsWith("play "))
    .map((action) => ({ action, value: area[action.slice("play ".length)] + random() }))
    .sort((a, b) => b.value - a.value);
  if (best) return best.action;

  // Start here: this bot never uses an effect. Try "holy_book" whenever it is legal.
  return legal[0]; // "end", whenever the turn may end
}

// `hegemon new` puts the protocol here.
