// Hosts Shufang as the source of `langgraph-api` 0.16.7 (PyPI) does. Graphs and `auth` are in one process and
// `http.app` in another; they get PORT and no in-process fetch. The app is asked first, unauthenticated, and what it
// does not answer goes to the API behind its back. Checkpoints cross as plain JSON. The API itself is the dev server's,
// and no WebSocket is carried.
import { fork } from "node:child_process";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { proxy } from "hono/proxy";
import { freePort } from "./server-process.js";

async function serveGraphsAndApi(port: number) {
  const { load } = await import("@langchain/core/load");
  const { startServer } = await import("@langchain/langgraph-api/server");
  const stock = new URL("storage/checkpoint.mjs", import.meta.resolve("@langchain/langgraph-api/server"));
  (await import(stock.href)).checkpointer.serde = {
    dumpsTyped: async (value: unknown) => ["json", Buffer.from(JSON.stringify(value ?? null))],
    loadsTyped: (_type: string, bytes: Uint8Array) => load(Buffer.from(bytes).toString()),
  };
  Object.defineProperty(globalThis, Symbol.for("langgraph_api:fetch"), { get: () => undefined, set: () => {} });
  const { graphs, auth } = JSON.parse(await readFile("langgraph.json", "utf8"));
  await startServer({ port, host: "127.0.0.1", nWorkers: 10, cwd: process.cwd(), graphs, auth });
}

async function serveApp(port: number) {
  process.env.PORT = String(port);
  const apiPort = await freePort();
  fork(fileURLToPath(import.meta.url), ["--api", "--port", String(apiPort)]).on("exit", () => process.exit(1));
  const { app } = await import("../../src/api/app.js");
  const sidecar = new Hono().route("/", app).notFound((c) => c.body(null, 404, { "x-langgraph-status": "not-found" }));

  const { http } = JSON.parse(await readFile("langgraph.json", "utf8"));

  async function answer(request: Request) {
    const { pathname, search } = new URL(request.url);
    const bytes = await request.arrayBuffer();
    const init = { method: request.method, body: bytes.byteLength > 0 ? bytes : undefined, signal: request.signal };
    const headers = new Headers(request.headers);
    for (const name of ["host", "content-length"]) headers.delete(name);
    const chunked = new Headers([...headers, ["transfer-encoding", "chunked"]]);
    const own = await sidecar.request(`http://localhost${pathname}${search}`, { ...init, headers: chunked });
    if (own.headers.get("x-langgraph-status") !== "not-found") return own;
    headers.delete("transfer-encoding");
    // The dev server copies every `x-` header into a run's config; that server, only those that are listed.
    for (const name of [...headers.keys()]) {
      if (name.startsWith("x-") && !http.configurable_headers?.includes.includes(name)) headers.delete(name);
    }
    return proxy(`http://127.0.0.1:${apiPort}${pathname}${search}`, { ...init, headers });
  }
  serve({ port, hostname: "127.0.0.1", fetch: answer });
}

const { values } = parseArgs({ options: { port: { type: "string" }, api: { type: "boolean" } } });
await (values.api ? serveGraphsAndApi : serveApp)(Number(values.port));
