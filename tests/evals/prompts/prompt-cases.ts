import { HumanMessage, SystemMessage } from "@langchain/core/messages";
import { chatModel } from "../../../src/models/chat-model.js";
import type { Case, Result } from "../runner/run-cases.js";
import { bothPrompts } from "./prompts.js";
import { isRightCall, REQUESTS } from "./requests.js";

const ARMS = ["lean", "stock"] as const;

/**
 * Arm by arm, so that the endpoint's prefix cache holds each prompt while it is needed. The kinds take turns, so that a
 * run that is stopped has covered them evenly.
 */
export function promptCases(): Case[] {
  let prompts: ReturnType<typeof bothPrompts> | undefined;
  const requests = Object.entries(REQUESTS)
    .flatMap(([kind, rows]) => rows.map(([text, right], index) => ({ kind, number: index + 1, text, right })))
    .sort((a, b) => a.number - b.number);
  return ARMS.flatMap((arm) =>
    requests.map(({ kind, number, text, right }) => ({
      id: `prompts/${arm}/${kind}/${number}`,
      groups: [`prompts ${arm}`, `prompts ${arm} ${kind}`],
      async run(meter) {
        prompts ??= bothPrompts();
        const { system, tools } = (await prompts)[arm];
        const model = chatModel("main", {}).bindTools?.(tools);
        const reply = await model?.invoke([new SystemMessage(system), new HumanMessage(text)], { callbacks: [meter] });
        const [call] = reply?.tool_calls ?? [];
        const made = call ? `${call.name}(${JSON.stringify(call.args)})` : "no tool";
        const faults = isRightCall(call, right) ? [] : [`expected ${right[0]?.[0] ?? "no tool"}, got ${made}`];
        return { faults, transcript: [`> ${text}`, made, reply?.text ?? ""] };
      },
    })),
  );
}

/** The chance of a split at least this uneven, either way, if neither arm is better: the exact sign test. */
export function signTest(wins: number, losses: number): number {
  const trials = wins + losses;
  let [tail, chance] = [0, 0.5 ** trials];
  for (let count = 0; count <= Math.min(wins, losses); count++) {
    tail += chance;
    chance *= (trials - count) / (count + 1);
  }
  return Math.min(1, 2 * tail);
}

/** Request by request, over those that have a verdict in both arms. */
export function comparePrompts(results: Pick<Result, "id" | "status">[]) {
  const verdicts = new Map(results.filter(({ status }) => status !== "error").map(({ id, status }) => [id, status]));
  const counts = { both: 0, leanOnly: 0, stockOnly: 0, neither: 0 };
  for (const [id, lean] of verdicts) {
    const stock = id.startsWith("prompts/lean/") && verdicts.get(id.replace("lean", "stock"));
    if (!stock) continue;
    if (lean === stock) counts[lean === "passed" ? "both" : "neither"]++;
    else counts[lean === "passed" ? "leanOnly" : "stockOnly"]++;
  }
  return { ...counts, p: signTest(counts.leanOnly, counts.stockOnly) };
}
