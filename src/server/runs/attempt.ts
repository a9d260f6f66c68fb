import type { Run } from "@langchain/langgraph-api/storage";
import { describeError } from "../../core/describe-error.js";
import { ShufangError } from "../../core/errors.js";
import { logger } from "../../core/logger.js";
import type { Backend } from "../backend.js";
import { whenAvailable } from "../database/database.js";
import { holding, type Lease } from "../database/fence.js";
import type { SourceEvent } from "../stock/internals.js";
import { execute } from "./execute.js";
import type { Finished } from "./finish.js";
import { durableGraph, summaryOf } from "./graphs.js";
import { Publisher } from "./publisher.js";
import type { Job } from "./queue.js";
import { type CancelAction, type Orders, TOPIC } from "./run-row.js";
import { cancelled, type Outcome } from "./settle.js";
import { callWebhook } from "./webhook.js";

export type ClaimedRun = Run & Orders & { readonly crashes: number };

const HELD = "run_id = $1 AND attempt = $2 AND status = 'running'";
/** A run that the database keeps failing is tried again at once this often, and then as after a crash. */
const PROMPT_HAND_BACKS = 5;
/** It may be the run's own doing, and each attempt may pay for a model's answer. */
const MAX_HAND_BACKS = 60;

/** One server's attempt at one run, from its claim until it has ended the run or given it back. */
export class Attempt implements Lease {
  readonly runId: string;
  readonly attempt: number;
  state: Lease["state"] = "held";
  isParent = false;
  readonly #run: Run;
  readonly #crashes: number;
  readonly #handBacks: number;
  readonly #stop = new AbortController();
  readonly #publisher: Publisher;
  #cancelAction: CancelAction | null = null;

  constructor(
    private readonly backend: Backend,
    readonly job: Job,
    claimed: ClaimedRun,
    private readonly commitEnd: (finished: Finished) => Promise<boolean>,
  ) {
    const { attempt, cancel_action, is_watched, crashes, ...run } = claimed;
    this.runId = run.run_id;
    this.attempt = attempt;
    this.#run = run;
    this.#crashes = crashes;
    this.#handBacks = attempt - 1 - crashes;
    this.#publisher = new Publisher(backend, run, attempt);
    this.obey(claimed);
  }

  abandon(): void {
    if (this.state === "held") this.state = "lost";
    this.#stop.abort();
  }

  /** `undefined` means that the run is no longer running. */
  obey(orders: Orders | undefined): void {
    if (orders?.attempt !== this.attempt) this.abandon();
    if (orders?.is_watched) this.#publisher.watch();
    this.#cancelAction = orders?.cancel_action ?? null;
    if (this.#cancelAction) this.#stop.abort(this.#cancelAction);
  }

  async perform(): Promise<void> {
    const startedAt = Date.now();
    const ids = { run_id: this.runId, thread_id: this.#run.thread_id, attempt: this.attempt };
    let last: SourceEvent[] | undefined;
    let outcome: Outcome | undefined;
    try {
      outcome = await holding({ lease: this, tenure: this.backend.locks?.tenure }, () => this.#execute());
      if (this.state === "held") last = await this.#finish(outcome);
    } catch (error) {
      logger().error({ ...ids, error: describeError(error) }, "run could not be ended");
    }
    const wasAbandoned = this.state === "lost";
    this.state = last ? "completed" : "lost";
    this.#publisher.close(last);
    const [status, ms] = [last && outcome ? outcome.status : "handed back", Date.now() - startedAt];
    logger().info({ ...ids, status, ms }, "run attempt ended");
    this.backend.metrics.recordAttempt(String(this.#run.kwargs.config?.configurable?.graph_id), status, ms);
    if (last && outcome) await callWebhook(this.backend, this.#run, outcome);
    else await whenAvailable(() => this.#giveBack(wasAbandoned));
  }

  async #execute(): Promise<Outcome> {
    const { backend } = this;
    const { signal } = this.#stop;
    try {
      if (this.#crashes >= backend.settings.SHUFANG_RUN_CRASHES) {
        throw new ShufangError("unavailable", `This run was given up: its server stopped ${this.#crashes} times.`);
      }
      if (this.#handBacks >= MAX_HAND_BACKS) {
        throw new ShufangError("unavailable", `This run was given up: it was cut off ${this.#handBacks} times.`);
      }
      signal.throwIfAborted();
      const state = await execute(backend, this.#run, this.attempt, signal, (event) => this.#publisher.publish(event));
      return { status: "success", state };
    } catch (failure) {
      if (signal.aborted) return cancelled(this.#cancelAction ?? "interrupt");
      logger().error({ run_id: this.runId, error: describeError(failure) }, "run failed");
      const error = backend.stock.serializeError(failure);
      if (error.error !== "UnknownInterruptError") return { status: "error", error };
      // A refused answer ran nothing, so the thread still waits as it did.
      const { config } = this.#run.kwargs;
      const graph = await durableGraph(backend, config?.configurable?.graph_id, config, "threads.read");
      const state = await graph.getState({ configurable: { thread_id: this.#run.thread_id } });
      return { status: "error", error, state: summaryOf(backend, state) };
    }
  }

  /** Commits the run's end if this attempt still holds it, and gives the events that say how it ended. */
  async #finish(outcome: Outcome): Promise<SourceEvent[] | undefined> {
    const run = this.#run;
    const last: SourceEvent[] = outcome.error ? [{ event: "error", data: outcome.error }] : [];
    // A stateless run is deleted as it ends, so its readers cannot look its status up.
    if (run.kwargs.temporary) last.push({ event: "end", data: { run_id: run.run_id, status: outcome.status } });
    const finished = { run, attempt: this.attempt, outcome, events: await this.#publisher.seal(last) };
    return (await whenAvailable(() => this.commitEnd(finished))) ? last : undefined;
  }

  /** A run that is left `running` counts as a crash, so one that can never be ended is given up in the end. */
  async #giveBack(isBlameless: boolean): Promise<void> {
    const { db, queue, notices, locks } = this.backend;
    locks?.renewNow();
    const requeue = `UPDATE shufang.runs SET status = 'pending' WHERE ${HELD}`;
    if (isBlameless) await db.query(requeue, [this.runId, this.attempt]);
    // The job then goes back when its heartbeat is missed.
    if (this.#handBacks >= PROMPT_HAND_BACKS) return;
    await queue.giveBack([this.job]);
    notices.tellAll(TOPIC.queue);
  }
}
