import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import type { useServer } from "../support/use-server.js";
import { AWKWARD, collect, eventually, newThread, record, say, startRun, textsOf, transcript } from "./steps.js";

type Server = ReturnType<typeof useServer>;

function assistantsAndThreads(server: Server) {
  test("assistants keep versions, and are searched and deleted", async () => {
    const { assistants } = server.client();
    const made = await assistants.create({
      graphId: "steps",
      name: "First 老师",
      context: { locale: "zh" },
      metadata: { n: 1 },
    });
    const id = made.assistant_id;
    await expect(assistants.create({ graphId: "steps", assistantId: id })).rejects.toMatchObject({ status: 409 });
    expect(await assistants.create({ graphId: "steps", assistantId: id, ifExists: "do_nothing" })).toEqual(made);
    const second = await assistants.update(id, { name: "Second", metadata: { m: 2 } });
    expect(second).toMatchObject({ version: 2, name: "Second", context: { locale: "zh" }, metadata: { n: 1, m: 2 } });
    expect((await assistants.getVersions(id)).map(({ version }) => version)).toEqual([2, 1]);
    expect(await assistants.setLatest(id, 1)).toMatchObject({ version: 1, name: "First 老师" });
    await expect(assistants.setLatest(id, 9)).rejects.toMatchObject({ status: 404 });
    expect((await assistants.update(id, { description: "d" })).version).toBe(3);
    expect(await assistants.search({ name: "first", metadata: { n: 1 } })).toMatchObject([{ assistant_id: id }]);
    expect(await assistants.count({ graphId: "steps" })).toBe(2);
    await assistants.delete(id);
    await expect(assistants.get(id)).rejects.toMatchObject({ status: 404 });
  });

  test("threads are filtered, sorted and paged", async () => {
    const client = server.client();
    const { threads } = client;
    const ids: string[] = [];
    for (const n of [0, 1, 2, 3])
      ids.push((await threads.create({ metadata: { n, kind: { odd: n % 2 === 1 } } })).thread_id);
    const found = async (query: object) => (await threads.search(query)).map(({ thread_id }) => thread_id);
    const sorted = ids.toSorted();
    expect(await found({ sortBy: "thread_id", sortOrder: "asc", limit: 2, offset: 1 })).toEqual(sorted.slice(1, 3));
    expect((await found({ metadata: { kind: { odd: true } } })).sort()).toEqual([ids[1], ids[3]].sort());
    expect(await found({ ids: [ids[2]] })).toEqual([ids[2]]);
    await client.runs.wait(ids[0], "steps", say("ask"));
    await client.runs.wait(ids[1], "steps", say("hi"));
    expect(await found({ status: "interrupted" })).toEqual([ids[0]]);
    expect(await found({ ids: ids.slice(0, 2), values: { topic: "hi" } })).toEqual([ids[1]]);
    expect(textsOf((await threads.search({ ids: [ids[1]] }))[0].values)).toEqual(["hi", "echo: hi"]);
    expect(await threads.count()).toBe(4);
    expect((await threads.update(ids[2], { metadata: { title: "t" } })).metadata).toMatchObject({ n: 2, title: "t" });
    await expect(threads.create({ threadId: ids[2] })).rejects.toMatchObject({ status: 409 });
    await threads.delete(ids[1]);
    await expect(threads.get(ids[1])).rejects.toMatchObject({ status: 404 });
    await threads.create({ threadId: ids[1], graphId: "steps" });
    expect(await transcript(client, ids[1])).toEqual([]);
  });

  test("state is updated, forked, listed and copied", async () => {
    const client = server.client();
    const thread = await newThread(client);
    const first = await client.runs.create(thread, "steps", say("one"));
    await client.runs.join(thread, first.run_id);
    const afterOne = (await client.threads.getState(thread)).checkpoint;
    await client.runs.wait(thread, "steps", say("two"));
    await client.runs.wait(thread, "steps", { ...say("fork"), checkpoint: afterOne });
    await client.runs.wait(thread, "steps", say("on"));
    await client.threads.updateState(thread, {
      values: { messages: [{ role: "ai", content: "added" }] },
      asNode: "reply",
    });
    const expected = ["one", "echo: one", "fork", "echo: fork", "on", "echo: on", "added"];
    expect(await transcript(client, thread)).toEqual(expected);
    expect(textsOf((await client.threads.get(thread)).values)).toEqual(expected);
    expect(textsOf((await client.threads.getState(thread, afterOne)).values)).toEqual(["one", "echo: one"]);
    const ofFirst = await client.threads.getHistory(thread, { metadata: { run_id: first.run_id } });
    expect(ofFirst.map(({ next }) => next)).toEqual([[], ["reply"], ["note"], ["__start__"]]);
    expect(await client.threads.getHistory(thread, { before: afterOne.checkpoint_id as never, limit: 2 })).toHaveLength(
      2,
    );

    const copy = (await client.threads.copy(thread)).thread_id;
    await client.threads.delete(thread);
    await client.runs.wait(copy, "steps", say("more"));
    expect(await transcript(client, copy)).toEqual([...expected, "more", "echo: more"]);
  });

  test("NUL and lone surrogates survive in messages and metadata", async () => {
    const client = server.client();
    const metadata = { [AWKWARD]: AWKWARD };
    const thread = (await client.threads.create({ metadata })).thread_id;
    await client.runs.wait(thread, "steps", { ...say(AWKWARD), metadata });
    expect(await transcript(client, thread)).toEqual([AWKWARD, `echo: ${AWKWARD}`]);
    expect(await client.threads.search({ metadata })).toMatchObject([{ metadata }]);
    expect(await client.runs.list(thread)).toMatchObject([{ metadata, status: "success" }]);
    expect(await client.assistants.create({ graphId: "steps", name: AWKWARD })).toMatchObject({ name: AWKWARD });
  });
}

function runs(server: Server) {
  test("a run is waited for, streamed, or joined later", async () => {
    const client = server.client();
    const thread = await newThread(client);
    expect(textsOf(await client.runs.wait(null, "steps", say("alone")))).toEqual(["alone", "echo: alone"]);
    expect((await collect(client.runs.stream(null, "steps", say("alone")))).at(-1)).toMatchObject({ event: "end" });
    const events = await collect(client.runs.stream(thread, "steps", { ...say("a"), streamMode: "updates" }));
    expect(events.map(({ event }) => event).filter((e) => e !== "checkpoints")).toEqual([
      "metadata",
      "updates",
      "updates",
      "end",
    ]);
    const run = await client.runs.create(thread, "steps", { ...say("b"), afterSeconds: 1 });
    expect(run.status).toBe("pending");
    expect((await client.threads.get(thread)).status).toBe("busy");
    await expect(client.threads.updateState(thread, { values: {} })).rejects.toMatchObject({ status: 409 });
    expect(textsOf(await client.runs.join(thread, run.run_id))).toEqual(["a", "echo: a", "b", "echo: b"]);
    expect(await client.runs.list(thread)).toMatchObject([{ status: "success" }, { run_id: run.run_id }]);
    expect(await client.threads.search()).toMatchObject([{ thread_id: thread, status: "idle" }]);
    await client.runs.delete(thread, run.run_id);
    await expect(client.runs.get(thread, run.run_id)).rejects.toMatchObject({ status: 404 });
  });

  test("a model's tokens are streamed", async () => {
    const text = "Word by word. ".repeat(20);
    server.model.replies(text);
    const options = { ...say("hi"), streamMode: "messages-tuple", streamResumable: true } as const;
    const events = await collect(
      server.client().runs.stream(await newThread(server.client()), "summarizing_chat", options),
    );
    const tokens = events.flatMap((part) => (part.event === "messages" ? [part.data[0].content] : []));
    expect(tokens.length).toBeGreaterThan(5);
    expect(tokens.join("")).toBe(text);
  });

  test("a stream resumes after its last event", async () => {
    const client = server.client();
    const thread = await newThread(client);
    const { runId, eventId } = await startRun(client, thread, "sleep 300", { streamResumable: true });
    const rest = await collect(client.runs.joinStream(thread, runId, { lastEventId: eventId }));
    const whole = await collect(client.runs.joinStream(thread, runId, { lastEventId: "-1" }));
    expect(rest).toEqual(whole.slice(whole.findIndex(({ id }) => id === eventId) + 1));
    expect(textsOf(rest.findLast(({ event }) => event === "values")?.data)).toEqual(["sleep 300", "slept"]);
  });

  test("an interrupt is answered", async () => {
    const client = server.client();
    const thread = await newThread(client);
    expect(await client.runs.wait(thread, "steps", say("ask"))).toMatchObject({ __interrupt__: [{ value: "Which?" }] });
    const { status, interrupts } = await client.threads.get(thread);
    expect([status, Object.values(interrupts)]).toMatchObject(["interrupted", [[{ value: "Which?" }]]]);
    expect(textsOf(await client.runs.wait(thread, "steps", { command: { resume: "B" } }))).toEqual([
      "ask",
      "answer: B",
    ]);
    await client.runs.wait(thread, "steps", { ...say("later"), interruptBefore: ["reply"] });
    expect((await client.threads.get(thread)).status).toBe("interrupted");
    expect(textsOf(await client.runs.wait(thread, "steps", { input: null })).at(-1)).toBe("echo: later");
  });

  test("a run that fails does not block its thread", async () => {
    const client = server.client();
    const thread = await newThread(client);
    await expect(client.runs.wait(thread, "steps", say("fail"))).rejects.toThrow("failed on purpose");
    expect((await client.threads.get(thread)).status).toBe("error");
    expect(textsOf(await client.runs.wait(thread, "steps", say("ok")))).toEqual(["fail", "ok", "echo: ok"]);
    expect((await client.runs.list(thread)).map(({ status }) => status)).toEqual(["error", "success"]);
  });

  test("running and waiting runs are cancelled", async () => {
    const client = server.client();
    const thread = await newThread(client);
    const { runId } = await startRun(client, thread, "sleep 60000");
    const waiting = await client.runs.create(thread, "steps", say("never"));
    await client.runs.cancel(thread, waiting.run_id, true);
    await client.runs.cancel(thread, runId, true);
    expect((await client.runs.list(thread)).map(({ status }) => status)).toEqual(["interrupted", "interrupted"]);
    expect((await client.threads.get(thread)).status).toBe("idle");
    expect(await transcript(client, thread)).toEqual(["sleep 60000"]);
    await expect(client.runs.cancel(thread, randomUUID())).rejects.toMatchObject({ status: 404 });
  });

  test.each([
    ["enqueue", "sleep 700", ["sleep 700", "slept"], ["success"]],
    ["interrupt", "sleep 60000", ["sleep 60000"], ["interrupted"]],
    ["rollback", "sleep 60000", [], []],
  ] as const)("the multitask strategy %s", async (multitaskStrategy, text, kept, statuses) => {
    const client = server.client();
    const thread = await newThread(client);
    await client.runs.wait(thread, "steps", say("a"));
    await startRun(client, thread, text);
    const values = await client.runs.wait(thread, "steps", { ...say("b"), multitaskStrategy });
    expect(textsOf(values)).toEqual(["a", "echo: a", ...kept, "b", "echo: b"]);
    expect((await client.runs.list(thread)).map(({ status }) => status)).toEqual(["success", ...statuses, "success"]);
  });

  test("runs that arrive together each end in their own way", async () => {
    const client = server.client();
    const texts = ["one", "ask", "fail", "two", "three"];
    const threads = await Promise.all(texts.map(() => newThread(client)));
    const start = (thread: string | null, text: string) =>
      client.runs.wait(thread, "steps", say(text)).then(
        (values) => textsOf(values).at(-1),
        (error) => error.status ?? "error",
      );
    const results = await Promise.all([
      start(randomUUID(), "nowhere"),
      start(null, "stateless"),
      ...texts.map((text, n) => start(threads[n], text)),
    ]);
    // The dev server answers 500 for a thread that is missing.
    expect(results[0]).toBeTypeOf("number");
    expect(results.slice(1)).toMatchObject({ 0: "echo: stateless", 1: "echo: one", 3: "error", 5: "echo: three" });
    await eventually(async () => {
      const statuses = await Promise.all(threads.map(async (thread) => (await client.threads.get(thread)).status));
      expect(statuses).toEqual(["idle", "interrupted", "error", "idle", "idle"]);
    });
  });

  test("the multitask strategy reject", async () => {
    const client = server.client();
    const thread = await newThread(client);
    const options = { ...say("sleep 60000"), multitaskStrategy: "reject" } as const;
    const results = await Promise.allSettled([1, 2, 3, 4].map(() => client.runs.create(thread, "steps", options)));
    expect(results.flatMap((result) => (result.status === "rejected" ? [result.reason.status] : []))).toEqual([
      422, 422, 422,
    ]);
    await client.runs.cancel(thread, (await client.runs.list(thread))[0].run_id, true);
  });

  test("protocol v2 streams a run, and answers its interrupt", async () => {
    const stream = server.client().threads.stream({ assistantId: "steps" });
    const seen = record(stream);
    await stream.submitRun(say("ask"));
    await eventually(() => expect(seen.lifecycle()).toEqual(["running", "interrupted"]));
    await stream.respondInput({ namespace: [], interrupt_id: seen.interruptId(), response: "B" });
    await eventually(() => expect(seen.lifecycle()).toEqual(["running", "interrupted", "running", "completed"]));
    await eventually(() => expect(seen.texts()).toEqual(["ask", "answer: B"]));
    expect(textsOf((await stream.state.get({ namespace: [] })).values)).toEqual(["ask", "answer: B"]);
    expect((await stream.agent.getTree({})).tree).toMatchObject({ status: "completed", graph_name: "steps" });
    await stream.close();
  });

  test("protocol v2 gives a model's message and the final state", async () => {
    server.model.replies("你好，世界。".repeat(20));
    const stream = server.client().threads.stream({ assistantId: "summarizing_chat" });
    await stream.run.start(say("hi"));
    for await (const message of stream.messages) {
      expect(await message.text).toBe("你好，世界。".repeat(20));
      break;
    }
    expect(textsOf(await stream.output)).toEqual(["hi", "你好，世界。".repeat(20)]);
    await stream.close();
  });
}

function store(server: Server) {
  const ownNamespace = async () =>
    ((await (await server.fetch("/api/me")).json()) as { namespace: string[] }).namespace;

  test("the Store keeps any label, key and value", async () => {
    const { store } = server.client();
    const namespace = [...(await ownNamespace()), "a_b%c\\d 张三"];
    const value = { z: 1, a: [AWKWARD], [AWKWARD]: null };
    const keys = ["k", AWKWARD, Array.from({ length: 200 }, randomUUID).join("")];
    for (const key of keys) await store.putItem(namespace, key, value);
    expect(JSON.stringify((await store.getItem(namespace, "k"))?.value)).toBe(JSON.stringify(value));
    expect((await store.searchItems(namespace)).items).toMatchObject(keys.map((key) => ({ namespace, key, value })));
    await store.deleteItem(namespace, "k");
    expect(await store.getItem(namespace, "k")).toBeNull();
  });

  test("the Store is searched by whole labels, in pages that an update does not reorder", async () => {
    const { store } = server.client();
    const own = await ownNamespace();
    for (const n of [3, 1, 4, 2]) await store.putItem([...own, "file", "x"], `k${n}`, { n });
    await store.putItem([...own, "files"], "other", { n: 9 });
    await store.putItem([...own, "file", "x"], "k3", { n: 3, again: true });
    const keys = async (options: object) =>
      (await store.searchItems([...own, "file"], options)).items.map(({ key }) => key);
    expect([await keys({ limit: 3 }), await keys({ limit: 3, offset: 3 })]).toEqual([["k3", "k1", "k4"], ["k2"]]);
    expect(await keys({ filter: { n: { $gte: 2, $ne: 4 } } })).toEqual(["k3", "k2"]);
    const { namespaces } = await store.listNamespaces({ prefix: own, maxDepth: own.length + 1 });
    expect(namespaces.map((namespace) => namespace.slice(own.length))).toEqual([["file"], ["files"]]);
  });
}

/** What a client of the SDK can count on, whichever server it talks to. The server needs the `steps` graph. */
export function apiContract(server: Server) {
  describe("assistants and threads", () => assistantsAndThreads(server));
  describe("runs", () => runs(server));
  describe("the Store API", () => store(server));
}
