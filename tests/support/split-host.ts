import { join } from "node:path";
import { makeProjectFolder, startInFolder } from "./project-folder.js";
import { type Env, PROJECT_ROOT, type ServerProcess } from "./server-process.js";

/** A stand-in with the shape of LangChain's production server: see `split-host-main.ts`. */
export async function startSplitHost(env: Env, extraGraphs: Record<string, string> = {}): Promise<ServerProcess> {
  const args = ["--import", "tsx", join(PROJECT_ROOT, "tests/support/split-host-main.ts")];
  const key = { SHUFANG_LOOPBACK_KEY: "a-key-for-tests-that-the-processes-share" };
  return startInFolder(await makeProjectFolder("shufang-split-", extraGraphs), args, { ...key, ...env });
}
