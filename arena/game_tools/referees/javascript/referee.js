// Players take 1 to 3 stones, and the last stone wins. Change this into your own game.
const lines = require("readline").createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const hear = async () => JSON.parse((await lines.next()).value);
// Only messages may go to stdout. Use console.error for anything else.
const say = (message) => console.log(JSON.stringify(message));

function picture(stones) {
  let svg = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 50'>";
  for (let at = 0; at < stones; at++) {
    const [x, y] = [(at % 10) * 10 + 5, Math.floor(at / 10) * 10 + 5];
    svg += `<circle r='4' fill='peru' cx='${x}' cy='${y}'/>`;
  }
  return svg + "</svg>";
}

async function main() {
  const start = await hear();
  // Take all chance from the seed, and none from Math.random.
  let stones = start.options.stones + (parseInt(start.seed.slice(0, 8), 16) % 4);

  for (let seat = 0; ; seat = 1 - seat) {
    say({ ask: { [seat]: { text: `${stones}\n`, lines: 1 } }, picture: picture(stones) });

    // A bot that has crashed or is late gives "fault" in place of "text".
    const taken = Number((await hear()).answers[seat].text);
    if (![1, 2, 3].includes(taken) || taken > stones) {
      const faults = { [seat]: "take 1 to 3 of the stones that are left" };
      return say({ faults, scores: [seat, 1 - seat] });
    }
    stones -= taken;
    if (stones === 0) return say({ scores: [1 - seat, seat], picture: picture(0) });
  }
}

main();
