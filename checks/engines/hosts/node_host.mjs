// Speaks the protocol for a JavaScript engine, CommonJS or ES module: `node node_host.mjs FILE`.
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";

const file = resolve(process.argv[2]);
process.argv.splice(2); // so that the engine does not take itself for the main program
const send = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr); // prints stay out of the protocol

// A counter, scrambled by MurmurHash3's finalizer. Set before the engine can keep the original.
let counter = 0;
Math.random = () => {
  let bits = (counter = (counter + 0x9e3779b9) | 0);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
};

let engine;

function ownStack(error) {
  const lines = (typeof error?.stack === "string" ? error.stack : inspect(error)).split("\n");
  return lines.filter((line) => !/^\s+at .*(node_host\.mjs|node:)/.test(line)).join("\n");
}

// The value as JSON can carry it, without making a wrong one right.
function plain(value) {
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value === "bigint") return plain(Number(value));
  if (typeof value === "string" || typeof value === "boolean") return value;
  return value == null ? null : inspect(value).slice(0, 100);
}

async function hello({ rules, seed }) {
  const reply = { protocol: 1 };
  try {
    counter = seed;
    const loaded = await import(pathToFileURL(file));
    const exported = [loaded.default?.default, loaded.default, loaded];
    engine = exported.find((candidate) => typeof candidate?.play === "function") ?? loaded;
    reply.ops = ["play", "price", "outcome"].filter((op) => typeof engine[op] === "function");
    if (typeof engine.NAME === "string") reply.name = engine.NAME;
    reply.rules = engine.RULES ?? loaded.RULES;
    await engine.setup?.(rules);
  } catch (error) {
    // Node leaves the place of a syntax error in an ES module out of its stack.
    const checked = error instanceof SyntaxError && spawnSync(process.execPath, ["--check", file]);
    reply.error = ownStack(checked.status ? { stack: String(checked.stderr) } : error);
  }
  return reply;
}

async function answer({ id, op, board, seat, mine, theirs, token, seed }) {
  counter = seed;
  if (op === "price") {
    try {
      return { id, price: plain(await engine.price(board, seat)) };
    } catch (error) {
      return { id, error: ownStack(error) };
    }
  }
  const reply = op === "play" ? { id, bids: [], squares: [] } : { id, outcomes: [] };
  if (op === "play" && token !== undefined) reply.spend = [];
  for (let at = 0; at < mine.length; at++) {
    let said = [0, 0];
    try {
      said =
        token === undefined
          ? engine[op](board, seat, mine[at], theirs[at])
          : engine[op](board, seat, mine[at], theirs[at], token);
      if (typeof said?.then === "function") said = await said;
    } catch (error) {
      reply.error ??= ownStack(error);
      (reply.failed ??= []).push(at);
    }
    if (op === "play") addDecision(reply, said);
    else reply.outcomes.push(plain(said));
  }
  return reply;
}

function addDecision(reply, said) {
  const listed = Array.isArray(said) || ArrayBuffer.isView(said);
  if (!listed || said.length < 2 || said.length > 3) {
    said = [`${plain(said)} in place of [bid, square]`];
  }
  reply.bids.push(plain(said[0]));
  reply.squares.push(plain(said[1]));
  reply.spend?.push(plain(said[2] ?? true));
}

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const reply = await (request.op === "hello" ? hello(request) : answer(request));
  send(JSON.stringify(reply) + "\n");
}
process.exit(0); // whatever timers the engine has left running
