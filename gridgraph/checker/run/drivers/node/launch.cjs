// launch.cjs FILE MODE NAME [REQUESTS REPLIES]: runs a JavaScript solver.
// MODE is "main" for a whole program, "call" for the function NAME, and "list" for the functions on offer.
"use strict";
const fs = require("fs");
const path = require("path");
const vm = require("vm");
const { createRequire } = require("module");

const MARK = "\x1e";
const [file, mode, name, ...channels] = process.argv.slice(2);
const filename = path.resolve(file);
// It is read for each input, so that one host can try many edits of it.
const readCode = () => fs.readFileSync(filename, "utf8").replace(/^#!/, "//");
// Added to the solver's code, this lets the engine say what each of its top-level names means.
const LOOK_UP = "(word) => { try { return eval(word); } catch { return undefined; } }";

// A realm is a set of globals: `context` (undefined for ours), `global`, `process` and `require`.
async function run(realm) {
  if (mode === "main") return void (await load(realm));
  addPrelude(realm);
  const lines = Buffer.alloc(fs.fstatSync(0).size);
  fs.readSync(0, lines, 0, lines.length, 0);
  const values = String(lines).trim().split("\n").map((line) => realm.global.JSON.parse(line));
  const print = (text) => realm.process.stdout.write(MARK + text + MARK);
  const { find, offered } = functionsOf(await load(realm));
  if (mode === "list") {
    const takesValues = (word) => find(word)?.length === values.length;
    (find(name) ? [name] : offered.map((words) => words.filter(takesValues)).find((words) => words.length) ?? [])
      .forEach(print);
  } else {
    const returned = await find(name)(...values);
    const plain = (_, value) =>
      typeof value === "bigint" ? Number(value) : ArrayBuffer.isView(value) ? [...value] : value;
    // JSON has no Infinity, NaN or undefined, and would hide them.
    print(["object", "string"].includes(typeof returned) ? JSON.stringify(returned, plain) : String(returned));
  }
}

// Runs the file, and gives what it exports and a way to look up its other names.
async function load(realm) {
  if (filename.endsWith(".mjs")) return loadModule(realm);
  const code = readCode();
  const module = { exports: {} };
  const require = Object.assign((id) => realm.require(id), { main: mode === "main" ? module : undefined });
  const given = { module, require, exports: module.exports, __filename: filename, __dirname: path.dirname(filename) };
  const body = mode === "main" ? code : `${code}\n;return ${LOOK_UP}`;
  const script = vm.compileFunction(body, Object.keys(given), { filename, parsingContext: realm.context });
  const lookUp = script.apply(module.exports, Object.values(given));
  return { lookUp, exported: module.exports };
}

async function loadModule({ context, require }) {
  const module = new vm.SourceTextModule(`${readCode()}\n;export const gridgraphLookUp = ${LOOK_UP}`, {
    context,
    identifier: filename,
  });
  await module.link((id) => {
    const names = { ...require(id), default: require(id) };
    const define = function () { for (const key in names) this.setExport(key, names[key]); };
    return new vm.SyntheticModule(Object.keys(names), define, { context });
  });
  await module.evaluate();
  const { gridgraphLookUp, ...exported } = module.namespace;
  return { lookUp: gridgraphLookUp, exported };
}

// `find` gives the function of a name. `offered` has groups of names, the likeliest first.
function functionsOf({ lookUp, exported }) {
  const isClass = (value) => Object.getOwnPropertyDescriptor(value, "prototype")?.writable === false;
  const isFunction = (value) => typeof value === "function" && !isClass(value);
  const exports = typeof exported === "function" ? { default: exported } : { ...exported };
  const Solution = lookUp("Solution") ?? exports.Solution;
  const owners = typeof Solution === "function" ? [Solution.prototype ?? {}, Solution] : [];
  const methods = owners.flatMap((owner) => Object.getOwnPropertyNames(owner).filter((key) => isFunction(owner[key])));
  const find = (word) => {
    if (word !== "constructor" && methods.includes(word)) {
      const owner = isFunction(Solution[word]) ? Solution : new Solution();
      return owner[word].bind(owner);
    }
    return [lookUp(word), Object.hasOwn(exports, word) && exports[word]].find(isFunction);
  };
  const words = [...new Set(readCode().match(/[\p{L}$_][\p{L}\p{N}$_]*/gu))];
  const declared = words.filter((word) => word !== "require" && !BUILT_IN.has(word));
  return { find, offered: [["solution"], methods, Object.keys(exports), declared] };
}

// LeetCode offers lodash and some queues without a `require`. A solver's own names come first.
function addPrelude(realm) {
  const queues = require("./queues.cjs");
  Object.assign(realm.global, queues);
  const ownRequire = realm.require;
  realm.require = (id) => (id.startsWith("@datastructures-js/") ? queues : ownRequire(id));
  Object.defineProperty(realm.global, "_", {
    configurable: true,
    get: () => createRequire(filename)("lodash"),
    set: (value) => Object.defineProperty(realm.global, "_", { value, writable: true }),
  });
}

const BUILT_IN = new Set([...Object.getOwnPropertyNames(globalThis), ...Object.getOwnPropertyNames(Object.prototype), "_"]);

if (channels.length) {
  require("./host.cjs").serve(run, filename, ...channels.map(Number));
} else {
  run({ global: globalThis, process, require: createRequire(filename) });
}
