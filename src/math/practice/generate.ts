import { ShufangError } from "../../core/errors.js";
import { LOCALES, type Locale } from "../../core/locale.js";
import type { Solution } from "../working.js";
import { type PracticeProblem, withKey } from "./problem.js";
import { type Random, seededRandom } from "./random.js";
import type { Told, Topic } from "./topic.js";
import { topicIdOf } from "./topic-names.js";
import { topicOf } from "./topic-of.js";
import { TOPICS } from "./topics.js";

export interface PracticeRequest {
  grade: number;
  count: number;
  seed: number | string;
  locale: Locale;
  topic?: string;
}

export interface StockProblem extends PracticeProblem {
  topic: string;
}

export const MAX_COUNT = 500;
/** For a child whose grade is not known. */
export const MIDDLE_GRADE = 3;
const DRAWS_PER_PROBLEM = 400;

/** `count` different problems from the templates. The same request gives the same set, in either language. */
export function generatePractice({ grade, count, seed, locale, topic }: PracticeRequest): StockProblem[] {
  if (count > MAX_COUNT) throw new ShufangError("invalid_input", `A set holds at most ${MAX_COUNT} problems.`);
  const random = seededRandom(seed);
  const topics = new Set(topicsFor(grade, topic));
  const problems: StockProblem[] = [];
  const used = new Set<string>();
  // Every topic has a turn before any has a second.
  let waiting: Topic[] = [];
  while (problems.length < count) {
    if (topics.size === 0) {
      throw new ShufangError("invalid_input", `There are not ${count} different problems of this kind. Ask for fewer.`);
    }
    if (waiting.length === 0) waiting = [...topics];
    const next = random.pick(waiting);
    waiting = waiting.filter((other) => other !== next);
    const told = drawUnused(next, grade, random, used);
    if (told) problems.push({ topic: next.id, ...withKey({ ...told[locale], expression: told.expression }) });
    else topics.delete(next);
  }
  return problems;
}

/** A new sum if there is one left; otherwise a sum that has been set, in a new story. */
function drawUnused(topic: Topic, grade: number, random: Random, used: Set<string>): Told | undefined {
  for (let draws = 0; draws < 2 * DRAWS_PER_PROBLEM; draws++) {
    const told = topic.make(random, grade);
    const stems = LOCALES.map((locale) => told[locale].stem);
    if (stems.some((stem) => used.has(stem)) || (draws < DRAWS_PER_PROBLEM && used.has(told.expression))) continue;
    for (const text of [...stems, told.expression]) used.add(text);
    return told;
  }
  return undefined;
}

function topicNamed(typed: string): Topic | undefined {
  const wanted = topicIdOf(typed);
  return TOPICS.find(({ id }) => id === wanted);
}

/** The topics that suit a grade, or the one of them that is asked for. */
export function topicsFor(grade: number, topic?: string): Topic[] {
  const suited = TOPICS.filter(({ grades }) => grades[0] <= grade && grade <= grades[1]);
  if (suited.length === 0 || !Number.isInteger(grade)) {
    throw new ShufangError("invalid_input", `There is no practice for grade ${grade}. Grades run from 1 to 6.`);
  }
  if (!topic) return suited;
  const found = topicNamed(topic);
  if (found && suited.includes(found)) return [found];
  const grades = [...new Set(found?.grades)];
  const cause = found
    ? `The topic "${found.id}" is for grade${grades.length > 1 ? "s" : ""} ${grades.join(" to ")}.`
    : `There is no topic "${topic.slice(0, 100)}".`;
  throw new ShufangError(
    "invalid_input",
    `${cause} Topics for grade ${grade}: ${suited.map(({ id }) => id).join(", ")}.`,
  );
}

/** The grade nearest to `grade` that a topic suits, or undefined when there is no such topic. */
export function nearestGrade(topic: string, grade: number): number | undefined {
  const grades = topicNamed(topic)?.grades;
  return grades && Math.min(Math.max(grade, grades[0]), grades[1]);
}

/** The built-in topic that comes nearest to a solved problem, at the grade that the size of its numbers suggests. */
export function nearestTopic(solution: Solution): Pick<PracticeRequest, "grade" | "topic"> {
  const numbers = solution.steps.flatMap(({ written, display }) => `${written} ${display}`.match(/\d+/g) ?? []);
  const grade = 1 + [20, 100, 1_000].filter((limit) => numbers.some((number) => Number(number) > limit)).length;
  const topic = topicOf(solution);
  return { topic, grade: nearestGrade(topic, grade) ?? grade };
}
