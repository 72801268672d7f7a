// house:perfect. Each file or folder in bots/ is a house bot, in any language.
require("readline")
  .createInterface({ input: process.stdin })
  .on("line", (stones) => console.log(String(stones % 4 || 1)));
