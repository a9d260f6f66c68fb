import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Database } from "../../src/server/database/database.js";
import { openEmbedded } from "../../src/server/database/embedded.js";
import { lockFolder } from "../../src/server/database/folder-lock.js";
import { migrate } from "../../src/server/database/migrate.js";
import { RunQueue } from "../../src/server/runs/queue.js";
import { newDataFolder } from "../support/durable-server.js";
import { removeFolder } from "../support/project-folder.js";
import { newRuns, storageContract } from "./storage-contract.js";

let folder: string;
let db: Database;

beforeAll(async () => {
  folder = await newDataFolder();
  db = await openEmbedded(folder);
  await migrate(db);
});
afterAll(async () => {
  await db?.close();
  await removeFolder(folder);
});

storageContract(() => db);

test("a run that was cut off is delivered again at the start, however many wait before it", async () => {
  const before = await RunQueue.open(db);
  await before.add(db, newRuns(1_000, 600));
  await before.add(db, newRuns(1));
  const [{ id }] = await before.take(1);
  await before.close();
  const after = await RunQueue.open(db);
  expect(await after.take(1).finally(() => after.close())).toEqual([{ id, retryCount: 1 }]);
});

describe("the data folder", () => {
  test("is refused to a second opener", async () => {
    await expect(openEmbedded(folder)).rejects.toThrow(/Another Shufang process is using .*SHUFANG_DATA_DIR/);
  });

  test("is locked however long its path, and free again afterwards", async () => {
    const deep = join(folder, "书房".repeat(30));
    await mkdir(deep);
    const unlock = await lockFolder(deep);
    await expect(lockFolder(deep)).rejects.toThrow("Another Shufang process");
    await unlock();
    await (await lockFolder(deep))();
  });

  test("is not opened by an earlier release than wrote it", async () => {
    await migrate(db);
    await db.query("INSERT INTO shufang.migrations VALUES (999)");
    await expect(migrate(db)).rejects.toThrow("A later release");
  });
});
