// Speaks the protocol for a JavaScript engine, CommonJS or ES module.
// node_launcher.mjs gives the protocol streams of its own, apart from those of the engine.
import { spawnSync } from "node:child_process";
import { readSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { PassThrough } from "node:stream";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";

const OPS = ["play", "price", "outcome"];
const DICE = ["bids", "place"]; // they count only together
const LISTS = { outcome: "outcomes", bids: "weights", place: "squares" }; // in a response
const EVENTS = ["new_game", "on_auction"];
const [REQUESTS, RESPONSES] = [3, 4];
const MILLISECONDS_BETWEEN_PROGRESS = 250;
const file = resolve(process.argv[2]);
process.argv.splice(2); // so that the engine does not take itself for the main program
// An input that never ends, since a game at the terminal tends to exit when its input does.
Object.defineProperty(process, "stdin", { value: Object.assign(new PassThrough(), { fd: 0 }) });

// A counter, scrambled by MurmurHash3's finalizer. Set before the engine can keep the original.
let counter = 0;
Math.random = () => {
  let bits = (counter = (counter + 0x9e3779b9) | 0);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
};

let ownerOf = {}; // for each name that bidcheck uses: where the module exports it
let lastPairs; // of purses. bidcheck leaves them out of a request while they stay the same.
let stride = 1; // decisions between looks at the clock, which would slow a quick engine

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

async function load() {
  try {
    if (!file.endsWith(".mjs")) return createRequire(import.meta.url)(file) ?? {};
  } catch (error) {
    if (!["ERR_REQUIRE_ESM", "ERR_REQUIRE_ASYNC_MODULE"].includes(error?.code)) throw error;
  }
  return import(pathToFileURL(file));
}

// Looked up anew for each request, since the engine may rebind it.
function exported(name) {
  const value = ownerOf[name]?.[name];
  return typeof value === "function" ? value.bind(ownerOf[name]) : value;
}

// Whether JSON shows what it holds, as it does not for a Map or a promise.
function isRecord(value) {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return Object.keys(value).length > 0 || value.constructor === Object;
}

// Fills in `ownerOf`, and returns the names of the other exports.
function gather(loaded) {
  const places = [...new Set([loaded.default?.default, loaded.default, loaded])].filter(Boolean);
  const plays = (owner) => [...OPS, ...DICE].some((op) => typeof owner[op] === "function");
  const owners = [...places.filter(plays), ...places.filter((owner) => !plays(owner))];
  const used = {};
  ownerOf = {};
  function take(name, fits) {
    const owner = owners.find((one) => fits(one[name]));
    if (!owner) return;
    used[name] = owner[name];
    ownerOf[name] = owner;
  }
  take("RULES", isRecord);
  take("STATEFUL", (value) => value != null);
  take("NAME", (value) => typeof value === "string");
  // Beside `play`, functions of those names that take other arguments are only its helpers.
  const has = (op, fits = () => true) => owners.some((one) => typeof one[op] === "function" && fits(one[op]));
  const isAlone = !OPS.some((op) => has(op));
  const showsDice = DICE.every((op) => has(op, ({ length }) => isAlone || length === 4 || length === 5));
  for (const name of [...OPS, ...(showsDice ? DICE : []), "setup", ...(used.STATEFUL ? EVENTS : [])]) {
    take(name, (value) => typeof value === "function");
    if (/GeneratorFunction/.test(used[name]?.[Symbol.toStringTag])) {
      throw new TypeError(`\`${name}\` is a generator, and would never run. Use a plain function.`);
    }
  }
  const unused = owners.filter((owner) => typeof owner !== "string").flatMap((owner) => {
    const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(owner) ?? {});
    const names = [...Object.keys(owner), ...methods.filter((name) => !(name in Function))];
    const valueOf = (name) => Object.getOwnPropertyDescriptor(owner, name)?.value;
    const isUsed = (name) => (name in used ? owner[name] === used[name] : owners.includes(valueOf(name)));
    return names.filter((name) => !isUsed(name) && !/^(_|default$|module\.exports$)/.test(name));
  });
  // A module may also be a function itself, or have one as its default export.
  const unasked = owners.filter((one) => typeof one === "function" && !one.play && one !== used.play);
  return [...new Set([...unasked.map(() => "default"), ...unused])];
}

async function hello({ rules, seed }) {
  const response = { protocol: 1 };
  try {
    counter = seed;
    const onImport = gather(await load());
    response.rules = exported("RULES") && JSON.parse(JSON.stringify(exported("RULES")));
    await exported("setup")?.(rules);
    // Again, since `setup` may bind names. The data that it keeps is not meant for bidcheck.
    const loaded = await load();
    const isFunction = (name) => typeof (loaded[name] ?? loaded.default?.[name]) === "function";
    response.unused = gather(loaded).filter((name) => onImport.includes(name) || isFunction(name));
    response.ops = [...OPS, ...DICE].filter(exported);
    response.name = exported("NAME");
    response.stateful = Boolean(exported("STATEFUL"));
  } catch (error) {
    // Node leaves the place of a syntax error in an ES module out of its stack.
    const checked = error instanceof SyntaxError && spawnSync(process.execPath, ["--check", file]);
    response.error = ownStack(checked.status ? { stack: String(checked.stderr) } : error);
  }
  return response;
}

async function hear({ id, op, seed, ...told }) {
  counter = seed ?? counter;
  try {
    await exported(op)?.(...(op === "new_game" ? [told.seat, told.mine, told.theirs] : [told]));
    return { id };
  } catch (error) {
    return { id, error: ownStack(error) };
  }
}

async function answer({ id, op, board, seat, token, seed, ...pairs }) {
  counter = seed;
  const ask = exported(op);
  if (op === "price") {
    try {
      return { id, price: plain(await ask(board, seat)) };
    } catch (error) {
      return { id, error: ownStack(error) };
    }
  }
  if (pairs.mine) lastPairs = pairs;
  const { mine, theirs } = lastPairs;
  const response = op === "play" ? { id, bids: [], squares: [] } : { id, [LISTS[op]]: [] };
  if (op === "play" && token !== undefined) response.spend = [];
  const started = Date.now();
  for (let at = 0, told = started, nextLook = stride; at < mine.length; at++) {
    if (at === nextLook) {
      if (Date.now() - told > MILLISECONDS_BETWEEN_PROGRESS) {
        send({ id, progress: at });
        [told, stride] = [Date.now(), 1];
      }
      nextLook += stride;
    }
    let said = [0, 0];
    try {
      said =
        token === undefined
          ? ask(board, seat, mine[at], theirs[at])
          : ask(board, seat, mine[at], theirs[at], token);
      if (typeof said?.then === "function") said = await said;
    } catch (error) {
      response.error ??= ownStack(error);
      (response.failed ??= []).push(at);
    }
    if (op === "play") addDecision(response, said);
    else response[LISTS[op]].push(op === "bids" && isList(said) ? Array.from(said, plain) : plain(said));
  }
  stride = Date.now() - started < mine.length / 16 ? 8 : 1;
  return response;
}

function isList(said) {
  return Array.isArray(said) || ArrayBuffer.isView(said);
}

function addDecision(response, said) {
  if (!isList(said) || said.length < 2 || said.length > 3) {
    said = [`${plain(said)} in place of [bid, square]`];
  }
  response.bids.push(plain(said[0]));
  response.squares.push(plain(said[1]));
  response.spend?.push(plain(said[2] ?? true));
}

function* lines() {
  const buffer = Buffer.alloc(1 << 16);
  for (let rest = "", size; (size = readSync(REQUESTS, buffer)); ) {
    const parts = (rest + buffer.toString("latin1", 0, size)).split("\n");
    rest = parts.pop();
    yield* parts;
  }
}

// Written at once: a stream would hold a long response back while the next one is worked out.
function send(message) {
  writeFileSync(RESPONSES, JSON.stringify(message) + "\n");
}

writeFileSync(RESPONSES, "\n"); // ends any line that was printed while Node started
for (const line of lines()) {
  const request = JSON.parse(line);
  const response = await ({ hello, new_game: hear, on_auction: hear }[request.op] ?? answer)(request);
  await new Promise(setImmediate); // an engine that crashes in a callback must not seem sound
  send(response);
}
process.exit(0); // whatever timers the engine has left running
