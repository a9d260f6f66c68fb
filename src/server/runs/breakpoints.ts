import { START, type StateSnapshot } from "@langchain/langgraph";
import type { Run } from "@langchain/langgraph-api/storage";
import type { Graph } from "./graphs.js";

type Breakpoints = "*" | readonly PropertyKey[];

function isAmongTasks(breakpoints: Breakpoints, { tasks }: StateSnapshot): boolean {
  return tasks.some(({ name }) => (breakpoints === "*" ? name !== START : breakpoints.includes(name)));
}

/** Whether the step that a run stored last ends at a breakpoint. Nothing marks that, and resuming would pass it. */
export async function isAtBreakpoint(graph: Graph, { kwargs, thread_id }: Run): Promise<boolean> {
  const before = kwargs.interrupt_before ?? graph.interruptBefore ?? [];
  const after = kwargs.interrupt_after ?? graph.interruptAfter ?? [];
  if (before.length + after.length === 0) return false;
  const state = await graph.getState({ configurable: { thread_id } });
  if (state.metadata?.source !== "loop" || !state.parentConfig) return false;
  return isAmongTasks(before, state) || isAmongTasks(after, await graph.getState(state.parentConfig));
}
