import type { Client } from "@langchain/langgraph-sdk";
import type { StreamEvent } from "../../core/sdk-shapes.js";
import { newClient } from "../server/client.js";
import { isForTranscript } from "./activity.js";

type Streamer = (...args: unknown[]) => AsyncGenerator<StreamEvent>;

/** A client whose run streams show every event to `watch`, and pass on only those that belong in the transcript. */
export function watchedClient(graph: string, watch: (threadId: string, event: StreamEvent) => void): Client {
  const client = newClient();
  const runs = client.runs as unknown as Record<"stream" | "joinStream", Streamer>;
  for (const method of ["stream", "joinStream"] as const) {
    const open = runs[method].bind(runs);
    runs[method] = async function* (...args: unknown[]): AsyncGenerator<StreamEvent> {
      for await (const event of open(...args)) {
        watch(String(args[0]), event);
        if (isForTranscript(event, graph)) yield event;
      }
    };
  }
  return client;
}
