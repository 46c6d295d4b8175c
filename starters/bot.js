// bot.js
// A Go Fish bot that plays as Sharp does. Change `choose` to make it your own.
const { writeSync } = require("node:fs");
const { createInterface } = require("node:readline");

// Return the ask to make, as [target, rank], or a list of equally good asks.
function choose(view) {
  const worth = ([target, rank]) => view.knowledge[target][rank]; // 1 holds, 0 unknown, -1 lacks
  const best = Math.max(...view.asks.map(worth));
  return view.asks.filter((ask) => worth(ask) === best);
}

createInterface({ input: process.stdin }).on("line", (line) => {
  writeSync(1, `${JSON.stringify(choose(JSON.parse(line)))}\n`);
});
