import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { userFromBearer } from "../../src/api/token.js";
import { chat } from "../support/chat.js";
import { useServer } from "../support/use-server.js";
import { JWT_SECRET, tokenFor } from "../support/users.js";

const server = useServer({}, { probe: "./tests/support/probe-graph.ts:graph" });
const { client, model } = server;

const namespaceOf = async (user) => (await (await server.fetch("/api/me", { user })).json()).namespace;
const status = (code) => expect.objectContaining({ status: code });
const hello = { input: { messages: [{ role: "user", content: "hi" }] } };

describe("tokens", () => {
  const withoutExpiry = () =>
    new SignJWT({ sub: "a" }).setProtectedHeader({ alg: "HS256" }).sign(new TextEncoder().encode(JWT_SECRET));

  it.each([
    ["no token", async () => ({})],
    ["Studio's header", async () => ({ "x-auth-scheme": "langsmith" })],
    ["another secret", async () => ({ authorization: `Bearer ${await tokenFor("a", "another secret")}` })],
    ["an expired token", async () => ({ authorization: `Bearer ${await tokenFor("a", JWT_SECRET, "-1m")}` })],
    ["a token that never expires", async () => ({ authorization: `Bearer ${await withoutExpiry()}` })],
    ["an empty subject", async () => ({ authorization: `Bearer ${await tokenFor("")}` })],
  ])("refuses %s", async (_case, headers) => {
    const response = await fetch(`${server.url()}/api/me`, { headers: await headers() });
    expect(response.status).toBe(401);
    expect(await response.json()).toEqual({ error: { code: "unauthenticated", message: expect.any(String) } });
  });

  it("stops taking a token that it has accepted, once that expires", async () => {
    const headers = { authorization: `Bearer ${await tokenFor("a", JWT_SECRET, "3s")}` };
    const statusNow = async () => (await fetch(`${server.url()}/api/me`, { headers })).status;
    expect(await statusNow()).toBe(200);
    await expect.poll(statusNow, { timeout: 10_000, interval: 250 }).toBe(401);
  });

  it("takes identity, roles and team from the token", async () => {
    const me = await (
      await server.fetch("/api/me", { user: { sub: "auth0|1", roles: ["admin"], team: "红队" } })
    ).json();
    expect(me).toEqual({ id: "auth0|1", roles: ["admin"], team: "红队", namespace: ["users", expect.any(String)] });
  });

  it("spells out the roles of a user who has them all", async () => {
    const me = await (await server.fetch("/api/me", { user: { sub: "root", roles: ["*"] } })).json();
    expect(me.roles).toEqual(["*", "admin", "investment"]);
  });

  it("are checked against published keys, whose server's faults are not blamed on them", async () => {
    const [ours, theirs] = [await generateKeyPair("ES256"), await generateKeyPair("ES256")];
    const answers = [
      [502, "down"],
      [200, "<html>"],
      [200, "{}"],
      [200, JSON.stringify({ keys: [await exportJWK(ours.publicKey)] })],
    ];
    const keyServer = createServer((_request, response) => {
      const [code, body] = answers.shift();
      response.writeHead(code, { connection: "close" }).end(body);
    });
    await once(keyServer.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => {
      vi.unstubAllEnvs();
      keyServer.close();
    });
    vi.stubEnv("SHUFANG_JWKS_URL", `http://127.0.0.1:${keyServer.address().port}/keys`);
    vi.stubEnv("SHUFANG_JWT_AUDIENCE", "shufang");
    const signed = ({ privateKey }, aud = "shufang") =>
      new SignJWT({ sub: "ann", roles: ["admin"], aud })
        .setProtectedHeader({ alg: "ES256" })
        .setExpirationTime("1h")
        .sign(privateKey);
    const userOf = async (token) => userFromBearer(`Bearer ${await token}`);

    while (answers.length > 1) await expect(userOf(signed(ours))).rejects.toMatchObject({ code: "unavailable" });
    expect(await userOf(signed(ours))).toEqual({ id: "ann", roles: ["admin"] });
    for (const token of [signed(theirs), signed(ours, "another app"), tokenFor("ann")]) {
      await expect(userOf(token)).rejects.toMatchObject({ code: "unauthenticated" });
    }
  });

  it.each(["/internal/truncate", "/%69nternal/truncate"])("does not serve %s", async (path) => {
    const thread = await client().threads.create();
    expect((await server.fetch(path, { json: { threads: true } })).status).toBe(404);
    await expect(client().threads.get(thread.thread_id)).resolves.toBeDefined();
  });
});

describe("the Store", () => {
  const users = ["a.b@x.com", "a_b@x.com", "auth0|1", "张三", "ann", "anna", "Ann", "100%\\:\u0000", "x".repeat(3_000)];

  it("gives any identity a namespace of its own", async () => {
    for (const [index, user] of users.entries()) {
      await client(user).store.putItem([...(await namespaceOf(user)), "notes"], "n", { index });
    }
    for (const [index, user] of users.entries()) {
      const { items } = await client(user).store.searchItems([]);
      expect(items.map(({ value }) => value)).toEqual([{ index }]);
      const { namespaces } = await client(user).store.listNamespaces();
      expect(namespaces).toEqual([[...(await namespaceOf(user)), "notes"]]);
    }
  });

  it("refuses another user's namespace, part of its name, and the system's", async () => {
    const theirs = await namespaceOf("owner");
    const { store } = client();
    for (const namespace of [theirs, ["users", theirs[1].slice(0, 1)], ["system"], ["teams"]]) {
      await expect(store.getItem(namespace, "k")).rejects.toEqual(status(403));
      await expect(store.putItem(namespace, "k", {})).rejects.toEqual(status(403));
      await expect(store.deleteItem(namespace, "k")).rejects.toEqual(status(403));
      await expect(store.searchItems(namespace)).rejects.toEqual(status(403));
      await expect(store.listNamespaces({ prefix: namespace })).rejects.toEqual(status(403));
    }
  });
});

describe("threads", () => {
  it("are out of another user's reach on every route", async () => {
    const { threadId, say } = await chat(client("owner"), "probe");
    await say("my secret");
    const other = client();

    expect(await other.threads.search()).toEqual([]);
    await expect(other.threads.get(threadId)).rejects.toEqual(status(404));
    await expect(other.threads.getState(threadId)).rejects.toEqual(status(404));
    await expect(other.threads.delete(threadId)).rejects.toEqual(status(404));
    await expect(other.runs.create(threadId, "probe", hello)).rejects.toEqual(status(404));
    expect((await server.fetch(`/threads/${threadId}/stream/events`, { json: { channels: ["values"] } })).status).toBe(
      404,
    );
    expect((await server.fetch(`/threads/${threadId}/commands`, { json: { id: 1, method: "state.get" } })).status).toBe(
      404,
    );
  });

  it("cannot be given to another user", async () => {
    const { metadata } = await client("owner").threads.create();
    const { thread_id } = await client().threads.create({ metadata });
    await client().threads.update(thread_id, { metadata });
    await expect(client("owner").threads.get(thread_id)).rejects.toEqual(status(404));
  });

  it("belong to whoever made them with a run", async () => {
    const threadId = randomUUID();
    await client().runs.wait(threadId, "probe", { ...hello, ifNotExists: "create" });
    expect((await client().threads.search()).map(({ thread_id }) => thread_id)).toEqual([threadId]);
  });
});

describe("assistants", () => {
  it("shows the system's to everyone, read-only", async () => {
    const [probe] = await client().assistants.search({ graphId: "probe" });
    await expect(client().assistants.update(probe.assistant_id, { name: "mine" })).rejects.toEqual(status(404));
    await expect(client().assistants.delete(probe.assistant_id)).rejects.toEqual(status(404));
    expect((await client().assistants.get(probe.assistant_id)).name).toBe("probe");
  });

  it("keeps a user's own, and its context, to that user", async () => {
    const { assistant_id } = await client("owner").assistants.create({
      graphId: "probe",
      context: { instructions: "Speak like a pirate." },
      metadata: { created_by: "system" },
    });
    await (await chat(client("owner"), assistant_id)).say("hi");
    expect(model.requests[0].system).toContain("Speak like a pirate.");
    expect(await client("owner").assistants.search({ graphId: "probe" })).toHaveLength(2);
    expect(await client("owner").assistants.count({ graphId: "probe" })).toBe(2);

    expect(await client().assistants.search({ graphId: "probe" })).toHaveLength(1);
    await expect(client().assistants.get(assistant_id)).rejects.toEqual(status(404));
    await expect(client().runs.create(null, assistant_id, hello)).rejects.toEqual(status(404));
  });
});

describe("Studio", () => {
  it("gets a chat input and a described context form for every graph", async () => {
    for (const { assistant_id } of await client().assistants.search({ limit: 100 })) {
      const { context_schema, input_schema } = await client().assistants.getSchemas(assistant_id);
      expect(input_schema.properties.messages.langgraph_type).toBe("messages");
      expect(context_schema.properties.instructions.langgraph_type).toBe("prompt");
      for (const field of Object.values(context_schema.properties)) expect(field.description).toBeTruthy();
      expect((await client().assistants.getGraph(assistant_id)).nodes.map(({ id }) => id)).not.toContain("agent");
    }
  });
});
