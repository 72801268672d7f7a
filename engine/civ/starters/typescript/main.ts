// A CIV bot. Edit `choose` to improve it. Hegemon compiles it for you.

import * as readline from "node:readline";

// A part of what a seat is shown. Add the protocol's other keys as you need them.
interface View {
  hand: string[];
  players: { area: Record<string, number> }[];
}
type Action = string;

// Return one of `legal`. What you write with console.error goes to your log.
function choose(view: View, legal: Action[], seat: number, random: () => number): Action {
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
