import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import type { Database } from "../../src/server/database/database.js";
import { migrate } from "../../src/server/database/migrate.js";
import { openPostgres } from "../../src/server/database/open-database.js";
import { RunQueue } from "../../src/server/runs/queue.js";
import { type Postgres, startPostgres } from "../support/postgres.js";
import type { Env } from "../support/server-process.js";
import { useServer } from "../support/use-server.js";
import { apiContract } from "./api-contract.js";
import { STEPS } from "./steps.js";
import { newRuns, storageContract } from "./storage-contract.js";

const env: Env = {};
let postgres: Postgres;
let db: Database;

beforeAll(async () => {
  postgres = await startPostgres();
  env.DATABASE_URL = await postgres.newDatabase();
  db = await openPostgres(await postgres.newDatabase(), 5);
  await Promise.all([1, 2, 3, 4].map(() => migrate(db)));
});
afterAll(async () => {
  await db?.close();
  await postgres?.stop();
});

apiContract(useServer(env, STEPS, "durable"));
storageContract(() => db);

test("the queue's heartbeat does not wait for a job that is being removed", async () => {
  const queue = await RunQueue.open(db);
  onTestFinished(() => queue.close());
  await queue.add(db, newRuns(2));
  const [removed, kept] = await queue.take(2);
  await db.transaction(async (sql) => {
    await queue.remove(sql, [removed.id]);
    await queue.keep([removed, kept]);
    expect(await sql.query("SELECT id FROM shufang_queue.job WHERE heartbeat_on > now()")).toEqual([{ id: kept.id }]);
    await queue.remove(sql, [kept.id]);
  });
});

test("a plan that is made while a table is empty uses its index", async () => {
  await db.query("VACUUM ANALYZE shufang.runs;");
  const plan = await db.query("EXPLAIN SELECT * FROM shufang.runs WHERE run_id = 'any'");
  expect(JSON.stringify(plan)).toContain("runs_pkey");
});

test("a fenced write costs no connection", async () => {
  const connection = () => db.query("SELECT pg_backend_pid()");
  const before = await connection();
  await expect(db.query("SELECT shufang.fence('gone', 1, NULL)")).rejects.toMatchObject({ code: "unavailable" });
  expect(await connection()).toEqual(before);
});
