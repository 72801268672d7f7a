// A bot for any game. Edit `choose` to improve it. Hegemon compiles it for you.

import * as readline from "node:readline";

// Narrow these to what the game's rules say.
type View = Record<string, unknown>;
type Action = unknown;

// Return an action. What you write with console.error goes to your log.
// If the game has too many actions to list, `legal` holds one example, and you may make your own.
function choose(view: View, legal: Action[], seat: number, random: () => number): Action {
  // Start here: this bot plays at random. The game's rules say what is in `view`.
  return legal[Math.floor(random() * legal.length)];
}

// The protocol: one JSON object a line, in and out. It also seeds the random numbers.

// Like Math.random, which takes no seed.
function seededRandom(seed: number): () => number {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

let seat = 0;
let random = Math.random;
readline.createInterface({ input: process.stdin }).on("line", (line: string) => {
  const message = JSON.parse(line);
  if (message.type === "start") {
    seat = message.seat;
    random = seededRandom(message.bot_seed); // so that a game can be repeated
    console.log(JSON.stringify({ ready: true }));
  } else if (message.type === "decide") {
    const action = choose(message.view, message.legal ?? [message.example], seat, random);
    console.log(JSON.stringify({ id: message.id, action }));
  }
});
