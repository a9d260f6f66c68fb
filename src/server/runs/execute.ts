import type { CheckpointPayload, Run } from "@langchain/langgraph-api/storage";
import type { Backend } from "../backend.js";
import type { SourceEvent } from "../stock/internals.js";
import { progressOf } from "../storage/thread-checkpoints.js";
import { isAtBreakpoint } from "./breakpoints.js";
import { durableGraph, type StateSummary, summaryOf } from "./graphs.js";
import { withLeanEvents } from "./lean-events.js";
import { afterStateUpdates } from "./state-lock.js";

/** The run as this attempt makes it. Once an earlier attempt has stored a step, the input is not applied again. */
function asAttempted(run: Run, attempt: number, resumes: boolean): Run {
  const { kwargs } = run;
  const configurable = {
    ...kwargs.config?.configurable,
    ...(resumes ? { checkpoint_id: undefined, checkpoint_map: undefined, checkpoint_ns: undefined } : {}),
    // A later attempt may repeat an answer that the first has used.
    __pregel_strict_resume: kwargs.strict_resume === true && attempt === 1,
    // A tool call is stored before it runs, so after a crash it is repeated under the same id, not asked for anew.
    __pregel_durability: "sync",
  };
  const input = resumes ? { input: null, command: undefined } : {};
  return { ...run, kwargs: { ...kwargs, ...input, config: { ...kwargs.config, configurable } } };
}

/** Runs the graph to its end or its next interrupt, and gives a summary of the state that it leaves. */
export async function execute(
  backend: Backend,
  run: Run,
  attempt: number,
  signal: AbortSignal,
  publish: (event: SourceEvent) => void,
): Promise<StateSummary> {
  const { config, context } = run.kwargs;
  const graph = await durableGraph(backend, config?.configurable?.graph_id, config, "threads.create_run", context);
  await afterStateUpdates(backend, run.thread_id);
  const progress = attempt > 1 ? await progressOf(backend.db, run.thread_id, run.run_id) : "none";
  let last: CheckpointPayload | undefined;
  // An answer that has already led to the next question must not be taken as the answer to that one too.
  const hasPaused = progress === "interrupt" || (progress === "some" && (await isAtBreakpoint(graph, run)));
  if (!hasPaused) {
    const events = backend.stock.streamState(asAttempted(run, attempt, progress === "some"), {
      attempt,
      signal,
      getGraph: async () => withLeanEvents(backend, graph, run),
      onCheckpoint: (checkpoint) => {
        if (!checkpoint.config?.configurable?.checkpoint_ns) last = checkpoint;
      },
    });
    for await (const event of events) publish(event);
  }
  signal.throwIfAborted();
  if (last?.next.length === 0) return summaryOf(backend, { values: last.values, next: [], tasks: [] });
  return summaryOf(backend, await graph.getState({ configurable: { thread_id: run.thread_id } }));
}
