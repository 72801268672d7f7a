import { readFileSync } from "node:fs";

const question: { n: number } = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify({ n: question.n + 1 }));
