import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { authenticate } from "../../src/api/authenticate.js";
import { readCredential, signCredential } from "../../src/core/credential.js";
import { JWT_SECRET, tokenFor } from "../support/users.js";

const KEY = "k".repeat(32);
const lendFetch = () => vi.stubGlobal(Symbol.for("langgraph_api:fetch"), vi.fn());
const callerWith = (authorization: string) =>
  authenticate(new Request("http://localhost/threads", { headers: { authorization } }));

beforeEach(() => {
  vi.stubEnv("SHUFANG_JWT_SECRET", JWT_SECRET).stubEnv("SHUFANG_LOOPBACK_KEY", KEY).stubEnv("PORT", "1");
});
afterEach(() => {
  vi.unstubAllEnvs().unstubAllGlobals().useRealTimers();
});

it("is read by another process that has the key, and does not hold the key", async () => {
  const header = signCredential("Delegated", { id: "小明" });
  vi.resetModules();
  const other = await import("../../src/core/credential.js");
  expect(other.readCredential("Delegated", header)).toEqual({ id: "小明" });
  expect(header).not.toContain(KEY);
  vi.stubEnv("SHUFANG_LOOPBACK_KEY", "x".repeat(32));
  expect(other.readCredential("Delegated", header)).toBeUndefined();
});

it("lasts a minute", () => {
  vi.useFakeTimers();
  const header = signCredential("Server");
  vi.advanceTimersByTime(60_000);
  expect(readCredential("Server", header)).toEqual({});
  vi.advanceTimersByTime(1);
  expect(readCredential("Server", header)).toBeUndefined();
});

it("is refused with any part changed, under another scheme, or as the bare key", async () => {
  const header = signCredential("Delegated", { id: "ann", roles: [] });
  expect(await callerWith(header)).toMatchObject({ kind: "user", identity: "ann" });
  const changed = [
    header.replace("Delegated", "Server"),
    header.replace(" ", " 9"),
    header.replace(/\.[\w-]+\./, `.${Buffer.from('{"id":"bob","roles":[]}').toString("base64url")}.`),
    header.slice(0, -1),
    signCredential("Relayed"),
    `Server ${KEY}`,
  ];
  for (const forged of changed) await expect(callerWith(forged)).rejects.toMatchObject({ code: "unauthenticated" });
});

it("ignores the shared key on a host of one process", () => {
  const shared = signCredential("Server");
  lendFetch();
  expect(readCredential("Server", shared)).toBeUndefined();
  vi.stubEnv("SHUFANG_LOOPBACK_KEY", "");
  expect(readCredential("Server", signCredential("Server"))).toEqual({});
});

it.each([
  ["SHUFANG_LOOPBACK_KEY", ""],
  ["SHUFANG_LOOPBACK_KEY", "k".repeat(31)],
  ["SHUFANG_JWT_SECRET", ""],
  ["PORT", ""],
  ["PORT", "1@elsewhere"],
])("lets nobody into a host of several processes with %s=%j, and names it", async (name, value) => {
  vi.stubEnv(name, value);
  await expect(callerWith(`Bearer ${await tokenFor("ann")}`)).rejects.toThrow(name);
});
