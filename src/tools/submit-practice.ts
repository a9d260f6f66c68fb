import { tool } from "@langchain/core/tools";
import { z } from "zod";
import type { Draft } from "../math/practice/problem.js";
import { advertised, lenientList, lenientOptional, lenientText } from "./lenient-schema.js";

export const MAX_PRACTICE_PROBLEMS = 10;

const draftSchema = z.object({
  stem: lenientText(1_000),
  hint: lenientText(500),
  expression: lenientText(1_000),
  unit: lenientOptional(lenientText(50)),
});

/** The complete drafts in `list`, which comes from a model. A faulty one spoils no other. */
export function readDrafts(list: unknown): Draft[] {
  const items = lenientList(z.unknown(), Number.POSITIVE_INFINITY).safeParse(list).data ?? [];
  return items.slice(0, MAX_PRACTICE_PROBLEMS).flatMap((item) => {
    const { data } = draftSchema.safeParse(item);
    return data?.stem && data.hint ? [{ ...data, unit: data.unit ?? "" }] : [];
  });
}

/** The drafts are the message's artifact. They are judged afterwards, since their author gets no second try. */
export const submitPracticeTool = tool(({ problems }): [string, Draft[]] => ["Received.", readDrafts(problems)], {
  name: "submit_practice",
  description: "Submit the practice problems. The engine computes each key from its expression.",
  schema: advertised(z.object({ problems: z.array(draftSchema) })),
  responseFormat: "content_and_artifact",
  returnDirect: true,
});
