import { functionNamed } from "./functions.js";
import { MAX_LENGTH } from "./limits.js";
import { MathError } from "./math-error.js";
import { normalize, type Rules, rewrite } from "./normalize.js";
import { parse } from "./parser.js";
import { namesIn, type Statement } from "./tree.js";

const OPENING =
  /^(?:(?:请问|请你?|帮我|帮忙|计算一下|计算|算一下|算一算|算算|口算|算|求解|求|解方程|解比例|please|what is|what['’]s|how much is|calculate|compute|evaluate|work out|solve for [a-z]\b|solve)[\s:：,，]*)+/i;
const CLOSING =
  /(?:[=＝]|等于|得|是|的结果是|\bequals?)\s*(?:多少|几|what)?\s*[呢呀啊]?$|[,，]?\s*(?:求\s*[a-z]|please)$/i;

const WORDS: Rules = [
  // In words, the whole number is squared: 2/3 的平方 is 4/9.
  [/(?<![\d./])(?:\d+\/\d+(?= ?(?:的[平立]方|squared|cubed))|^-[\d.]+(?= ?的[平立]方))/gi, "($&)"],
  [/加上?|\bplus\b/gi, "+"],
  [/减去?|\bminus\b/gi, "-"],
  // After a division, "20% of 50" is one divisor, so it is left to the model.
  [/乘以?|\btimes\b|\bmultiplied by\b|of\b(?<=[%％] of)(?<!(?:[÷/]|divided by) ?[\d.]+. of)/gi, "×"],
  // 除 alone is left to the model: 3 除 12 means 12 ÷ 3, though many mean the opposite.
  [/除以|\bdivided by\b/gi, "÷"],
  [/的平方|\bsquared\b/gi, "^2"],
  [/的立方|\bcubed\b/gi, "^3"],
  [/等于|\bequals\b/gi, "="],
];

/** Shapes that parse as arithmetic but are something else, unless the message asks for a value. */
const LOOKALIKES = [
  /^(?:19|20)\d\d([-/])(?:0?[1-9]|1[0-2])\1(?:[0-2]?\d|3[01])$/, // 2025-12-25
  /^(?:[0-2]?\d|3[01])([-/])(?:[0-2]?\d|3[01])\1(?:19|20)\d\d$/, // 25/12/2025
  /^\d+ ?: ?\d+$/, // a time, a score, or a ratio given as an answer
  /^(?:\+\d+[- ])?(?:\d{3}-\d{3,4}-\d{4}|0\d+(?:-\d+)+)$/, // a telephone number
];

/** 3:30 + 45 is a time of day and some minutes, and no ratio. */
const CLOCK_SUM = /^\d\d?:[0-5]\d ?[-+] ?\d+$/;

function isLoneNumber(tree: Statement, asked: boolean): boolean {
  return tree.type === "number" && !(asked && tree.text.includes("/"));
}

function isSum(tree: Statement, asked: boolean): boolean {
  const unknowns = new Set(namesIn(tree).filter((name) => name !== "π"));
  if (tree.type !== "equation") return unknowns.size === 0 && tree.type !== "name" && !isLoneNumber(tree, asked);
  // "x = 4" is somebody's answer, and "3 + 4 = 8" is work to be marked.
  const answer = [tree.left, tree.right].every(({ type }) => type === "name" || type === "number");
  return !answer && unknowns.size === 1 && [...unknowns].every((name) => /^[a-z□]$/i.test(name));
}

function hasWords(expression: string): boolean {
  const words = expression.replace(/\\[a-z]+/g, "").match(/[a-z]{2,}|\p{Script=Han}/giu) ?? [];
  return words.some((word) => word !== "又" && !functionNamed(word));
}

/** The expression, when a chat message is only arithmetic and so needs no model. It may still have no value: `5÷0`. */
export function bareArithmetic(text: string): string | undefined {
  // The engine refuses an overlong sum at once, which is better than sending it to a model.
  if (text.length > MAX_LENGTH) return /[-+*/×÷^]/.test(text) && !/[^-+*/×÷^\d\s.()]/.test(text) ? text : undefined;
  const message = text.trim().replace(/(?<![-+*/×÷=＝\s])\s*[?？。．.]+$|(?<=[=＝])\s*[?？。．.]+$/, "");
  const core = message.replace(OPENING, "").replace(CLOSING, "").trim();
  const asked = core !== message;
  const expression = rewrite(core, WORDS);
  // Several lines are several sums, or a list.
  if (expression.includes("\n") || hasWords(expression)) return undefined;
  try {
    const signs = normalize(expression);
    if (CLOCK_SUM.test(signs) || (!asked && LOOKALIKES.some((shape) => shape.test(signs)))) return undefined;
    return isSum(parse(expression), asked) ? expression : undefined;
  } catch (error) {
    if (!(error instanceof MathError)) throw error;
    return error.kind === "too_large" || error.kind === "division_by_zero" ? expression : undefined;
  }
}
