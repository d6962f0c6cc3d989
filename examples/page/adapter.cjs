// Runs the page's own scripts, so that the audit is of the code that ships.
//   bidcheck audit examples/page/adapter.cjs --seat O
const { readFileSync } = require("node:fs");
const { join } = require("node:path");

const page = readFileSync(join(__dirname, "game.html"), "utf8");
const scripts = [...page.matchAll(/<script\b[^>]*>([\s\S]*?)<\/script>/gi)].map((match) => match[1]);

// Stands in for the browser: any property of it, and any call to it, gives it back.
const anything = new Proxy(function () {}, {
  get: (_, name) => (name === Symbol.toPrimitive ? () => "" : anything),
  set: () => true,
  apply: () => anything,
});

// This part is for your page: set its state, and call its move.
const bridge = `
  return (board, seat, mine, theirs) => {
    cells = [...board].map((mark) => (mark === "." ? null : mark));
    coins = { human: theirs, computer: mine };
    const { bid, square } = computerMove();
    return [bid, square];
  };`;

exports.play = new Function("window", "document", [...scripts, bridge].join("\n;"))(anything, anything);
