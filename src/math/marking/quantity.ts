import Fraction from "fraction.js";
import { evaluate } from "../evaluate.js";
import { MAX_DIGITS } from "../limits.js";
import { MathError } from "../math-error.js";
import { CLASSIFIERS } from "./chinese-numbers.js";
import { COIN } from "./coins.js";
import { COUNT, type Sense, unitAt } from "./units.js";

/** A number with whatever was written about its unit. */
export interface Quantity {
  /** In the first unit written: 1 m 5 cm is 1.05. */
  value: Fraction;
  /** The number as typed. */
  written: string;
  /** Empty unless it has a unit of measure. */
  senses: Sense[];
  /** The "hour" of "km per hour". */
  per?: Sense[];
  /** The things that it counts: 本, "metal bars". */
  label: string;
  /** Set when it was written in several units. */
  compound?: true;
}

const FRACTION = String.raw`\d+(?:\.\d+)? ?\/ ?\d+(?:\.\d+)?`;
export const NUMBER = String.raw`(?:\d+ ?又? ?\(${FRACTION}\)|\d+(?: ?又 ?| )\d+\/\d+|\(${FRACTION}\)|${FRACTION}|\d+(?:\.\d+)?|(?<![\p{L}\d])\.\d+)(?: ?%)?`;
const AMOUNT = new RegExp(String.raw`((?<![a-z\d])- ?)?([$¥£€])? ?(-)?(${NUMBER})`, "u");
const NOT_A_LABEL =
  /\b(?:in|is|are|was|were|left|each|altogether|total|more|fewer|less|now|and|to|for|per|on|at|i|so|too|then|remain\w*|the|an?|all|maybe|right|please)\b.*/;
/** No one answer has more numbers than this, so the rest are not read. */
const MAX_QUANTITIES = 20;
const JOINER = /^ ?(?:and|又|零)? ?$/;
/** These join only amounts that both have a unit: "2 hours, 30 minutes". */
const PAUSE = /^[,.] ?(?:and )?$/;

/** The value of an expression, or undefined when it has none. */
export function valueOrNothing(expression: string): Fraction | undefined {
  // Nearly all are plain numbers, which need no parser.
  if (expression.length < MAX_DIGITS && /^\d+(?:\.\d+)?$/.test(expression)) return new Fraction(expression);
  try {
    return evaluate(expression).value;
  } catch (error) {
    if (error instanceof MathError) return undefined;
    throw error;
  }
}

/** The value of one `NUMBER`. Written as an amount, 100/3% is a number of per cent, and not 100 ÷ 3%. */
export function amountOf(number: string): Fraction | undefined {
  return number.endsWith("%") ? valueOrNothing(number.slice(0, -1))?.div(100) : valueOrNothing(number);
}

function labelAt(text: string): string {
  if (CLASSIFIERS.includes(text[0] ?? " ")) return text[0] ?? "";
  return (/^[a-z][a-z' -]*/.exec(text)?.[0] ?? "").replace(NOT_A_LABEL, "").trim();
}

function rateIn(before: string, after: string): Sense[] | undefined {
  const named =
    /^[a-z ]*?(?:\/|每|\b(?:per|an?|each|every) ) ?(.*)/.exec(after)?.[1] ?? /每([^每,]*)$/.exec(before)?.[1];
  return unitAt(named ?? "")?.senses;
}

/** 1米5厘米, 3元5角 and 2 ft 3 in are one amount. So are 1米5 and 3块5, where the digits are decimal places. */
function joined(first: Quantity, smallest: Sense[], next: Quantity): Quantity | undefined {
  if (next.value.s < 0n) return undefined;
  if (next.senses.length === 0) {
    const decimal = first.senses.some(({ measure, size }) => ["yuan", "length"].includes(measure) && size.equals(1));
    if (!decimal || next.label || !/^\d\d?$/.test(next.written) || first.value.s < 0n) return undefined;
    const places = first.compound ? new Fraction(next.written).div(100) : new Fraction(`0.${next.written}`);
    const senses = first.senses.filter(({ measure }) => measure !== COUNT);
    return { ...first, value: first.value.add(places), senses, label: "", compound: true };
  }
  for (const sense of first.senses) {
    const limit = smallest.find(({ measure }) => measure === sense.measure);
    const fits = (size: Fraction): boolean | undefined =>
      COIN.test(next.label) ? sense.measure === "dollar" && !limit?.size.equals(size) : limit?.size.gt(size);
    const part = next.senses.find(({ measure, size }) => measure === sense.measure && fits(size));
    if (!part || first.value.s < 0n) continue;
    const value = first.value.add(next.value.mul(part.size).div(sense.size));
    return { ...first, value, senses: [sense], per: next.per ?? first.per, label: "", compound: true };
  }
  return undefined;
}

/** The quantities in a plain answer, and the words that are left. Undefined when a number has no value, as 1/0. */
export function quantitiesIn(text: string): { quantities: Quantity[]; words: string } | undefined {
  const quantities: Quantity[] = [];
  let [rest, words, smallest] = [text, "", [] as Sense[]];
  for (let match = AMOUNT.exec(rest); match; match = AMOUNT.exec(rest)) {
    if (quantities.length === MAX_QUANTITIES) return undefined;
    const [all, minus, currency, innerMinus, written = ""] = match;
    const size = amountOf(written);
    // The engine reads 2(6/3) as a product, which is no way to write an answer.
    if (!size || (/^\d+ ?\(/.test(written) && !valueOrNothing(written.replace(/[()]/g, " ")))) return undefined;
    const before = rest.slice(0, match.index);
    const after = rest.slice(match.index + all.length).replace(/^(?: |-(?=[a-z]))/, "");
    const unit = unitAt(after);
    const senses = (unit ?? unitAt(currency ?? ""))?.senses ?? [];
    rest = after.slice(unit?.name.length ?? 0);
    const counts = senses.length === 0 || senses.some(({ measure }) => measure === COUNT);
    const value = minus || innerMinus ? size.neg() : size;
    const quantity = { value, written, senses, per: rateIn(before, rest), label: counts ? labelAt(after) : "" };
    const last = quantities.at(-1);
    const whole =
      last && (JOINER.test(before) || (unit && PAUSE.test(before))) ? joined(last, smallest, quantity) : undefined;
    if (whole) quantities.pop();
    else words += `${before} `;
    quantities.push(whole ?? quantity);
    smallest = senses;
    // In 4k or 4x, the letter changes the number.
    if (!unit && /^[a-z](?!['-]?[a-z])/.test(after) && !/^[ai] /.test(after)) return undefined;
  }
  return { quantities, words: words + rest };
}
