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

// Like Math.random, which takes no seed.
function seededRandom(seed) {
  return () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
}

// The protocol: one JSON object a line, in and out.
let seat, random;
readline.createInterface({ input: process.stdin }).on("line", (line) => {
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
