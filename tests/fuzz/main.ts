// npm run fuzz [-- --seconds N --seed N --target NAME]. Each parser gets an equal share of the time, in a worker of its own.
import { once } from "node:events";
import { parseArgs } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import fc from "fast-check";
import { TARGETS } from "./targets.js";

const MAX_HEAP_MB = 256;
/** Processor time, so that a busy machine finds nothing false. */
const MAX_INPUT_MS = 1_000;
/** An input that never returns can only be stopped from outside. */
const MAX_SILENCE_MS = 60_000;
const LOAD_SOURCE = `const { workerData: { loader, file } } = require("node:worker_threads");
import(loader).then(({ register }) => (register(), import(file)));`;

type Name = keyof typeof TARGETS;

/** Inputs that were once too slow. Every run starts with them. */
const FINDINGS: Partial<Record<Name, string[]>> = {
  answers: ["½".repeat(2_000), "²".repeat(2_000), `${"1".repeat(39)}é`, `${". ".repeat(999)}1`],
};

async function fuzz({ name, seed, ms }: { name: Name; seed: number; ms: number }) {
  const { inputs, check } = TARGETS[name];
  async function timeOf(input) {
    const before = process.cpuUsage();
    await check(input);
    return Math.round(process.cpuUsage(before).user / 1_000);
  }
  const property = fc.asyncProperty(inputs, async (input) => {
    parentPort?.postMessage({ input });
    // The process's time includes the compiler's threads, so a slow input gets a second, warm try.
    if ((await timeOf(input)) <= MAX_INPUT_MS) return;
    const spent = await timeOf(input);
    if (spent > MAX_INPUT_MS) throw new Error(`It took ${spent} ms.`);
  });
  const start = process.cpuUsage();
  const run = await fc.check(property, {
    seed,
    examples: (FINDINGS[name] ?? []).map((input) => [input]),
    numRuns: Number.POSITIVE_INFINITY,
    interruptAfterTimeLimit: ms,
  });
  const found = run.counterexample && { input: run.counterexample[0], error: String(run.errorInstance) };
  const cpuSeconds = Math.round(process.cpuUsage(start).user / 100_000) / 10;
  parentPort?.postMessage({ result: { runs: run.numRuns, cpuSeconds, ...found } });
}

/** Resolves with the number of inputs tried, or with the input that failed, hung or used up the memory. */
async function supervise(name: Name, seed: number, ms: number) {
  const worker = new Worker(LOAD_SOURCE, {
    eval: true,
    workerData: { name, seed, ms, loader: import.meta.resolve("tsx/esm/api"), file: import.meta.url },
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  const watchdog = setTimeout(() => worker.terminate(), MAX_SILENCE_MS);
  let last: { input?: unknown; result?: { runs: number; error?: string } } = {};
  worker.on("message", (message) => {
    last = message;
    watchdog.refresh();
  });
  const error = await once(worker, "exit").then(() => "It did not return.", String);
  clearTimeout(watchdog);
  return last.result ?? { input: last.input, error };
}

if (isMainThread) {
  const { values } = parseArgs({
    options: {
      seconds: { type: "string", default: "120" },
      seed: { type: "string" },
      target: { type: "string", multiple: true, default: Object.keys(TARGETS) },
    },
  });
  const [seconds, seed] = [Number(values.seconds), Number(values.seed ?? Date.now() % 2 ** 31)];
  if (!(seconds > 0) || !Number.isInteger(seed)) throw new Error("--seconds is above 0, and --seed is a whole number.");
  const names = values.target as Name[];
  if (!names.every((name) => name in TARGETS))
    throw new Error(`--target is one of: ${Object.keys(TARGETS).join(", ")}.`);
  for (const name of names) {
    const result = await supervise(name, seed, (seconds * 1_000) / names.length);
    console.log(JSON.stringify({ name, seed, ...result }));
    if (result.error) process.exitCode = 1;
  }
} else {
  await fuzz(workerData);
}
