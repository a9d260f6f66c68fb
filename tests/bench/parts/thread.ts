import { seededTexts } from "../../support/seeded-texts.js";
import { type Bench, median, timed } from "../bench.js";
import { type BenchHost, CHAT, clientOf, type HostName, startHost } from "../server/hosts.js";

const MARKS = [20, 200, 500, 1_000, 2_000];

/** The round trips of a resumable streamed turn. */
async function streamedQueries(host: BenchHost, queries: () => number) {
  const client = await clientOf(host);
  const { thread_id } = await client.threads.create();
  const before = queries();
  const input = { messages: [{ role: "user", content: "hi" }] };
  const stream = client.runs.stream(thread_id, CHAT, { input, streamMode: "messages-tuple", streamResumable: true });
  for await (const _ of stream);
  return queries() - before;
}

/** One thread whose turns hold 800 characters, half of them the user's. */
export async function longThread(bench: Bench, name: HostName, turns: number, locale: "zh" | "en" = "zh") {
  const { model } = bench;
  const record = (measure: string, value: number) =>
    bench.record(measure, locale === "zh" ? name : `${name}, English`, value);
  const host = await startHost(bench, name, { countsQueries: true });
  const queries = host.queries ?? (() => 0);
  const text = seededTexts(locale);
  model.script(() => text(400));
  const emptyBytes = await host.storedBytes();
  const client = await clientOf(host);
  const { thread_id } = await client.threads.create();
  const costs: { ms: number; queries: number }[] = [];
  for (let turn = 1; turn <= turns; turn++) {
    const input = { messages: [{ role: "user", content: text(400) }] };
    const before = queries();
    const ms = await timed(() => client.runs.wait(thread_id, CHAT, { input }));
    costs.push({ ms, queries: queries() - before });
    model.requests = [];
    if (!MARKS.includes(turn)) continue;
    const latest = costs.slice(-9);
    record(`Turn ${turn}, median of the last nine (ms)`, median(latest.map(({ ms }) => ms)));
    // The least, because the server's timers add queries to some turns.
    if (host.queries) record(`Turn ${turn} (queries)`, Math.min(...latest.map((cost) => cost.queries)));
    record(`Stored by ${turn} turns (MB)`, ((await host.storedBytes()) - emptyBytes) / 1e6);
  }

  for (const chunks of host.queries ? [10, 1_000] : []) {
    model.script(() => "word ".repeat(8 * chunks));
    record(`A streamed turn of ${chunks} chunks (queries)`, await streamedQueries(host, queries));
  }
}
