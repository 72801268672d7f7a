const question = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
console.log(JSON.stringify({ n: question.n + 1 }));
