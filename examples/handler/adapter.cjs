// For a page whose bot has no function to call. It runs the page's own scripts on a stand-in for
// the document, fills in the fields, fires the event, and reads what the page shows.
//   bidcheck audit examples/handler/adapter.cjs --seat O
const { readFileSync } = require("node:fs");
const { join } = require("node:path");

class Element {
  handlers = {};
  addEventListener(type, handler) { (this.handlers[type] ??= []).push(handler); }
  fire(type) {
    const event = { target: this, preventDefault() {} };
    for (const handler of [this[`on${type}`], ...(this.handlers[type] ?? [])]) handler?.call(this, event);
  }
}
const elements = {};
const element = (id) => (elements[id] ??= new Element());
const document = Object.assign(new Element(), { getElementById: element });
const atOnce = (handler) => handler(); // in place of setTimeout

const page = readFileSync(join(__dirname, "game.html"), "utf8");
const scripts = [...page.matchAll(/<script\b[^>]*>([\s\S]*?)<\/script>/gi)].map((match) => match[1]);
new Function("document", "setTimeout", scripts.join("\n;"))(document, atOnce);
document.fire("DOMContentLoaded");

// This part is for your page. A field that the page leaves alone reads as NaN, which is illegal.
exports.play = (board, seat, mine) => {
  element("its-bid").textContent = element("its-square").textContent = undefined;
  element("board").value = board;
  element("coins").value = String(mine);
  element("bid").fire("click");
  return [Number(element("its-bid").textContent), Number(element("its-square").textContent)];
};
