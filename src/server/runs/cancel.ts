import type { Run } from "@langchain/langgraph-api/storage";
import type { Backend } from "../backend.js";
import type { Sql } from "../database/database.js";
import { type CancelAction, IN_FLIGHT, RUN, TOPIC } from "./run-row.js";
import { cancelled, settle } from "./settle.js";

/**
 * Ends those of `runIds` that are waiting, and marks the running ones for their workers to stop. The transaction has
 * locked their thread; `announceChanges` follows its commit.
 */
export async function cancelRuns(backend: Backend, sql: Sql, runIds: string[], action: CancelAction): Promise<void> {
  const runs = await sql.query<Run>(
    `UPDATE shufang.runs SET cancel_action = $2 WHERE run_id = ANY($1) AND ${IN_FLIGHT} RETURNING ${RUN}`,
    [runIds, action],
  );
  const waiting = runs.filter(({ status }) => status === "pending").map((run) => ({ run, outcome: cancelled(action) }));
  await settle(backend, sql, waiting);
}

/** Tells workers and readers that runs were cancelled or deleted. */
export function announceChanges({ notices }: Backend, runIds: string[] = []): void {
  notices.tellAll(TOPIC.control);
  notices.tellThisServer(TOPIC.queue);
  for (const runId of runIds) notices.tellAll(TOPIC.run(runId));
}
