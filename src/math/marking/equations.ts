import Fraction from "fraction.js";
import { type Evaluation, evaluate } from "../evaluate.js";
import { exactOf } from "../format.js";
import { MathError } from "../math-error.js";
import { type Rules, rewrite } from "../normalize.js";
import { perCentText } from "../percentage.js";
import { BRACKETED_UNIT, findEquations, type WrittenEquation } from "./find-equations.js";
import { unitAt } from "./units.js";

export interface JudgedEquation extends WrittenEquation {
  holds: boolean;
  /** The left side in school notation, without units. */
  sum: string;
  /** What the right side should say. Undefined when the left has no value, as in 5÷0. */
  result?: string;
  /** The value that the right side gives; with a remainder, the quotient. */
  claimed: Fraction;
}

const WORD_SIGNS: Rules = [
  [/加上?|plus/g, "+"],
  [/减去?|minus/g, "-"],
  [/乘以?|(?<!\\)times|multiplied by/g, "×"],
  [/除以|divided by/g, "÷"],
];
const THINGS = new RegExp(
  String.raw`${BRACKETED_UNIT}|(?<![\\a-z])(?!x\b|x\d)[a-z]+(?:\/[a-z]+|[²³])?|°|(?!又)\p{Script=Han}+(?:\/\p{Script=Han}+)?`,
  "gu",
);

function workOut(sum: string): Evaluation | MathError {
  try {
    return evaluate(rewrite(sum, WORD_SIGNS).replace(THINGS, " "));
  } catch (error) {
    if (error instanceof MathError) return error;
    throw error;
  }
}

/** Units of one measure in different sizes, as in 1 m + 20 cm = 120 cm, make it a conversion and not a sum. */
function converts(text: string): boolean {
  const units = [...text.toLowerCase().matchAll(/\d ?[(（]?(?=(\D{1,20}))|([$¥£€])/g)].flatMap(([, after, sign]) =>
    (unitAt(after ?? sign ?? "")?.senses ?? []).slice(0, 1),
  );
  return units.some((a) => units.some((b) => a.measure === b.measure && !a.size.equals(b.size)));
}

/** True as people mean them: 10÷3 = 3.33…, "39÷6 = 6 with 3 left over", 1/4 × 100 = 25%, "6 children - 24÷6 = 4". */
function holdsLoosely(
  { left, right, after }: WrittenEquation,
  { value, division }: Evaluation,
  claimed: Fraction,
): boolean {
  const places = /\.(\d{1,9})$/.exec(right)?.[1]?.length ?? 0;
  if (/^(?:…|\.{3})/.test(after) && value.floor(places).equals(claimed)) return true;
  if (right.endsWith("%") && left.endsWith("100") && value.equals(claimed.mul(100))) return true;
  const rest = division && exactOf(division.remainder);
  const leftOver = new RegExp(
    String.raw`^\D{0,20}(?:[余剩多]\D{0,3}${rest}(?!\d)|\b${rest}\b\D{0,16}(?:left|over|remain))`,
  );
  if (division?.quotient.equals(claimed) && leftOver.test(after)) return true;
  const afterDash = workOut(/\p{L} [-–] (.+)$/u.exec(left)?.[1] ?? "");
  return !(afterDash instanceof MathError) && afterDash.value.equals(claimed);
}

function judge(equation: WrittenEquation): JudgedEquation | undefined {
  const { left, right, remainder, withUnits } = equation;
  // Before a remainder, 39/6 is a division and not a fraction.
  const [worked, stated] = [workOut(left.replace(/^(\d+) ?\/ ?(\d+)$/, "$1÷$2")), workOut(right)];
  if (stated instanceof MathError) return undefined;
  const claimed = stated.value;
  if (worked instanceof MathError) {
    return worked.kind === "division_by_zero" ? { ...equation, sum: left, claimed, holds: false } : undefined;
  }
  const { value, division, display, written: sum } = worked;
  // Without a division, the dots in "3+4=7...5+6=11" are a pause.
  if (remainder !== undefined && /[÷/]/.test(sum)) {
    const { quotient, remainder: rest } = division ?? { quotient: value, remainder: new Fraction(0) };
    const result = division ? `${exactOf(quotient)}……${exactOf(rest)}` : display;
    return { ...equation, sum, claimed, result, holds: quotient.equals(claimed) && rest.equals(BigInt(remainder)) };
  }
  const holds = value.equals(claimed) || holdsLoosely(equation, worked, claimed);
  if (!holds && converts(withUnits)) return undefined;
  const result = right.endsWith("%") ? `${perCentText(value.mul(100))}%` : display;
  return { ...equation, sum, claimed, result, holds };
}

/** Every equation in `text` that the engine can judge, in order. */
export function equationsIn(text: string): JudgedEquation[] {
  return findEquations(text).flatMap((equation) => judge(equation) ?? []);
}
