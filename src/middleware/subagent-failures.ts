import type { BaseMessage } from "@langchain/core/messages";
import { LRUCache } from "lru-cache";
import type { Run } from "../core/run.js";
import type { FailureKind, ModelFailure } from "../models/failure.js";
import { isPassing } from "../models/retry.js";
import { callsThisTurn } from "./turn.js";

const WRONG_SETTING: readonly FailureKind[] = ["key", "address", "model", "credit"];
/** A run that ends without another call by its main agent leaves its entry behind. */
const failures = new LRUCache<string, ModelFailure>({ max: 1_000 });

export function noteSubagentFailure({ runId }: Run, failure: ModelFailure): void {
  if (runId) failures.set(runId, failure);
}

/**
 * A subagent's failure that the main agent should tell the user at once. A wrong setting would otherwise be hidden by
 * its paraphrase, and an outage that a subagent met first would be waited out twice.
 */
export function takeSubagentFailure({ runId = "" }: Run, history: readonly BaseMessage[]): ModelFailure | undefined {
  const failure = failures.get(runId);
  if (!failure) return undefined;
  failures.delete(runId);
  const isOutage = isPassing(failure) && callsThisTurn(history).modelCalls === 0;
  return isOutage || WRONG_SETTING.includes(failure.kind) ? failure : undefined;
}
