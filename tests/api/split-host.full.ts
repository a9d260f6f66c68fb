import { randomUUID } from "node:crypto";
import { expect, it } from "vitest";
import { chat } from "../support/chat.js";
import { call } from "../support/scripted-model.js";
import { useServer } from "../support/use-server.js";

const server = useServer({}, {}, "split");
const { model, client } = server;
const get = async (path: string, user?: string) => (await server.fetch(path, { user })).json();
const recalled = async (user?: string) => JSON.stringify(await get("/api/history/search?q=kumquats", user));

it.concurrent.each(["tutor", "memory_assistant", "filesystem_agent", "research_agent", "summarizing_chat"])(
  "carries a thread of %s into its second turn",
  async (graph) => {
    const thread = await chat(client(graph), graph);
    await thread.say("Hello there");
    const { state, reply } = await thread.say("And hello again");
    const asked = state.messages.filter(({ type }) => type === "human").map(({ content }) => content);
    expect(asked).toEqual(["Hello there", "And hello again"]);
    expect(reply).toContain("OK.");
  },
);

it("authenticates the app's own routes, and leaves the host's to the host", async () => {
  expect(await get("/api/me", "ann")).toMatchObject({ id: "ann" });
  for (const path of ["/api/me", "/%61pi/me", "/api/export", `/threads/${randomUUID()}`]) {
    const response = await fetch(`${server.url()}${path}`, { headers: { "shufang-relayed": "Relayed 9.e30.x" } });
    expect(response.status, path).toBeOneOf([401, 404]);
  }
  expect((await fetch(`${server.url()}/info`)).status).toBe(200);
  expect((await fetch(`${server.url()}/`)).status).not.toBe(503);
});

it("gives another origin what the host's CORS rules give it", async () => {
  const headers = { origin: "https://page.example" };
  const preflight = { method: "OPTIONS", headers: { ...headers, "access-control-request-method": "GET" } };
  const responses = [
    await fetch(`${server.url()}/api/me`, preflight),
    await server.fetch("/api/me", { headers }),
    await server.fetch("/assistants/search", { headers, json: {} }),
    await server.fetch("/store/items", { headers, method: "DELETE", json: { namespace: ["teams"], key: "k" } }),
  ];
  for (const response of responses) expect(response.headers.get("access-control-allow-origin")).toBe("*");
});

it("asks before a deletion, and goes on when it is approved", async () => {
  await server.fetch("/api/files/old/笔记.txt", { method: "PUT", body: "你好" });
  model.replies(call("delete", { file_path: "/old" }), "Gone.");
  const thread = await chat(client(), "filesystem_agent");
  const input = { messages: [{ role: "user", content: "Delete /old" }] };
  expect(await client().runs.wait(thread.threadId, "filesystem_agent", { input })).toHaveProperty("__interrupt__");
  expect(await (await server.fetch("/api/files/old/笔记.txt")).text()).toBe("你好");
  const command = { resume: { decisions: [{ type: "approve" }] } };
  await client().runs.wait(thread.threadId, "filesystem_agent", { command });
  expect((await server.fetch("/api/files/old/笔记.txt")).status).toBe(404);
});

it("starts a background task as its user", async () => {
  model.script(({ tools, last }) =>
    tools.includes("start_async_task") && last.role === "user"
      ? call("start_async_task", { description: "Look into kumquats" })
      : "Done.",
  );
  const { toolResults } = await (await chat(client(), "research_agent")).say("Look into it in the background");
  expect(toolResults).toMatchObject([{ status: "success" }]);
  await expect.poll(async () => (await client().threads.search({ status: "idle" })).length).toBe(2);
});

it("keeps history in step with a copy and a deletion, and marks a stateless run", async () => {
  const thread = await chat(client(), "summarizing_chat");
  await thread.say("I grow kumquats");
  const copy = await client().threads.copy(thread.threadId);
  await client().threads.delete(thread.threadId);
  expect(await recalled()).toContain(copy.thread_id);
  expect(await recalled()).not.toContain(thread.threadId);

  const run = await client().runs.create(null, "summarizing_chat", { input: { messages: [] }, afterSeconds: 600 });
  expect(run).toMatchObject({ kwargs: { config: { configurable: { "x-shufang-stateless-run": "true" } } } });
});

it("keeps a user's things from a second user, exports them and erases them", async () => {
  const [ann, bob] = [randomUUID(), randomUUID()];
  const { assistant_id } = await client(ann).assistants.create({ graphId: "memory_assistant", name: "kumquats" });
  model.replies(call("remember", { text: "Grows kumquats" }), "Noted.");
  const { threadId, say } = await chat(client(ann), assistant_id);
  await say("I grow kumquats");
  await server.fetch("/api/files/kumquats.txt", { user: ann, method: "PUT", body: "Water them." });
  const { namespace } = await get("/api/me", ann);
  await client(ann).store.putItem(namespace, "diary", { text: "kumquats" });
  const views = async (user: string) => {
    const routes = ["/api/memories", "/api/files", "/api/history/search?q=grow", "/api/export"];
    const { threads, assistants, store } = client(user);
    const stock = [threads.search(), assistants.search({ limit: 100 }), store.searchItems([], { limit: 100 })];
    const all = await Promise.all([...routes.map((path) => get(path, user)), ...stock]);
    return all.map((view) => JSON.stringify(view).includes("kumquats"));
  };

  expect(await views(ann)).not.toContain(false);
  expect(await views(bob)).not.toContain(true);
  const { threads, runs, assistants, store } = client(bob);
  const refused = [
    () => threads.getState(threadId),
    () => threads.copy(threadId),
    () => threads.delete(threadId),
    () => runs.wait(threadId, "memory_assistant", { input: { messages: [] } }),
    () => runs.wait(null, assistant_id, { input: { messages: [] } }),
    () => assistants.get(assistant_id),
    () => store.getItem(namespace, "diary"),
    () => store.deleteItem(namespace, "diary"),
  ];
  for (const ask of refused) await expect(ask(), String(ask)).rejects.toThrow(/HTTP 40[349]/);
  expect(await runs.list(threadId).catch(() => [])).toEqual([]);
  expect(await views(ann)).not.toContain(false);

  expect((await server.fetch("/api/me", { user: ann, method: "DELETE" })).status).toBe(200);
  expect(await views(ann)).not.toContain(true);
});
