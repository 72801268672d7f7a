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

// Like Math.random, which takes no seed.
function seededRandom(seed: number): () => number {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

// The protocol: one JSON object a line, in and out.
let seat = 0;
let random = Math.random;
readline.createInterface({ input: process.stdin }).on("line", (line: string) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    seat = message.seat;
    random = seededRandom(message.bot_seed); // so that a game can be repeated
    console.log(JSON.stringify({ ready: true }));
  } else if (message.type === "decide") {
    const action = choose(message.view, message.legal, seat, random);
    console.log(JSON.stringify({ id: message.id, action }));
  }
});
