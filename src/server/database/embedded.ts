import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Duplex } from "node:stream";
import { promisify } from "node:util";
import { setFlagsFromString } from "node:v8";
import { PGlite } from "@electric-sql/pglite";
import { messageOf, ShufangError } from "../../core/errors.js";
import { Database } from "./database.js";
import { lockFolder } from "./folder-lock.js";

const SETTINGS = [
  "shared_buffers=32MB",
  "min_wal_size=32MB",
  "max_wal_size=64MB",
  // Plans are kept, and one made while a table was small would go on scanning it.
  "enable_seqscan=off",
  // Planning each small batch anew costs more than running it.
  "plan_cache_mode=force_generic_plan",
];

/** What `pg` takes for a socket, so that one driver, with its prepared statements, serves both databases. */
class PgliteSocket extends Duplex {
  constructor(private readonly pglite: PGlite) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit("connect"));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    const request = Buffer.concat(chunks.map(({ chunk }) => chunk));
    const isGoodbye = request.toString("latin1", 0, 1) === "X";
    // On a later turn of the event loop, or a long chain of queries would keep every request waiting.
    setImmediate(async () => {
      try {
        this.push(isGoodbye ? null : Buffer.from(await this.pglite.execProtocolRaw(request)));
        done();
      } catch (error) {
        done(error as Error);
      }
    });
  }
}

/** In a process of its own, since this takes 500 MB that are never given back; and aside, so that it is all or nothing. */
export async function createCluster(path: string): Promise<void> {
  const draft = `${path}.new-${process.pid}`;
  const library = createRequire(import.meta.url).resolve("@electric-sql/pglite");
  const script = "require(process.argv[1]).PGlite.create(process.argv[2]).then((db) => db.close())";
  await rm(draft, { recursive: true, force: true });
  await promisify(execFile)(process.execPath, ["--liftoff-only", "--eval", script, library, draft]);
  await rename(draft, path);
}

/** Opens the PGlite database in `folder`, making it if need be, and keeps other processes out until it is closed. */
export async function openEmbedded(folder: string): Promise<Database> {
  await mkdir(folder, { recursive: true, mode: 0o700 }).catch((error) => {
    throw new ShufangError("invalid_settings", `SHUFANG_DATA_DIR cannot be used: ${messageOf(error)}`);
  });
  const unlock = await lockFolder(folder);
  const path = join(folder, "postgres");
  if (!existsSync(path)) await createCluster(path);
  // Node 24 takes 600 MB to optimize one of PGlite's functions, so they all stay as first compiled.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  const startParams = [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ["-c", setting])];
  const pglite = await PGlite.create(path, { startParams });
  const stream = (): Duplex => new PgliteSocket(pglite);
  const connection = { stream, user: "postgres", database: "postgres", ssl: false, max: 1, idleTimeoutMillis: 0 };
  return new Database(connection, false, () => pglite.close().finally(unlock));
}
