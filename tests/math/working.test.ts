import { describe, expect, it } from "vitest";
import { markWork } from "../../src/math/marking/mark-work.js";
import { countsWholeThings } from "../../src/math/whole-things.js";
import { solve } from "../../src/math/working.js";
import { answerText, equationText } from "../../src/math/write-working.js";

const stepsOf = (...lines: string[]) =>
  lines.map((line) => {
    const [name = "", expression = ""] = line.split(" := ");
    return { name, expression, meaning: name };
  });
const solved = (...lines: string[]) => solve("", { steps: stepsOf(...lines) }, "en");

describe("solve", () => {
  it.each([
    [["a := 0.1", "b := a+0.2"], "3/10", undefined],
    [["a := 1/3", "b := 2/a"], "6", undefined],
    [["总数 := ２４＋１５", "每人 := 总数÷6"], "13/2", undefined],
    [["a := floor(39/6)"], "6", "3"],
    [["a := floor(36/6)"], "6", undefined],
    [["a := floor(30/4)"], "7", "2"],
    [["a := 39/6", "b := floor(a)"], "6", "3"],
    [["a := floor(39/6)", "b := a"], "6", "3"],
    [["a := floor(39/6)+floor(7/2)"], "9", undefined],
    [["a := ceil(39/6)"], "7", undefined],
    [["x := 3*x+2=14", "y := x-5"], "-1", undefined],
  ])("%j is %s, remainder %s", (lines, answer, remainder) => {
    const solution = solved(...lines);
    expect([solution.answer, solution.remainder]).toEqual([answer, remainder]);
  });

  it("names the faulty step and the cause, in the language asked for", () => {
    expect(() => solved("a := b+1", "b := 2")).toThrow(/^a = b\+1: Unknown name "b"/);
    expect(() => solve("", { steps: stepsOf("a := 1/0") }, "zh")).toThrow(/^a = 1\/0: 0 不能作除数/);
    expect(() => solved()).toThrow("at least one step");
  });

  it("lets another reading use the main one's steps", () => {
    const alternatives = [{ assumption: "twice", steps: stepsOf("b := a*2") }];
    expect(solve("", { steps: stepsOf("a := 3*5"), alternatives }, "en").alternatives).toMatchObject([
      { answer: "30" },
    ]);
  });
});

it.each([
  ["floor(39/6)", "39 ÷ 6 = 6……3", "39 ÷ 6 = 6, remainder 3"],
  ["ceil(39/6)", "39 ÷ 6 = 6……3，进一得 7", "39 ÷ 6 = 6 remainder 3, so round up to 7"],
  ["mod(39,6)", "39 ÷ 6 余 3", "39 ÷ 6 leaves 3"],
  ["3*x+2=14", "3x + 2 = 14 → x = 4", "3x + 2 = 14 → x = 4"],
  ["12", "12", "12"],
])("writes %s as a child would", (expression, zh, en) => {
  const { steps } = solved(`a := ${expression}`);
  expect(steps.flatMap((step) => [equationText(step, "zh"), equationText(step, "en")])).toEqual([zh, en]);
});

it("tells whole things from measures", () => {
  const things = ["人", "块", "辆", "children", "sweets", "cupcakes", "tickets", "marbles"];
  const measures = [
    "",
    "千米",
    "平方米",
    "元",
    "小时",
    "千米/时",
    "kg",
    "m²",
    "Square Feet",
    "dollars",
    "$",
    "%",
    "hours",
  ];
  expect([...things, ...measures].filter(countsWholeThings)).toEqual(things);
});

it.each([
  ["12/48", "", "25%"],
  ["12/48*100", "", "25%"],
  ["12/48*100%", "", "25%"],
  ["1-75%", "", "25%"],
  ["60/48", "60 is what per cent of 48?", "125%"],
  ["(3+5)/2", "What is the mean of 3% and 5%?", "4%"],
  ["3/600*100", "", "0.5%"],
  ["1.5-1", "", "0.5%"],
  ["1/3", "", "33 1/3%"],
  ["2/3*100", "", "66 2/3%"],
])("writes %s in per cent, and marks it", (expression, problem, written) => {
  const solution = solve(problem, { steps: [{ name: "share", expression, meaning: "", unit: "%" }] }, "en");
  expect(answerText(solution, "zh")).toBe(written);
  for (const typed of [written, written.slice(0, -1)]) expect(markWork(typed, solution, "en").verdict).toBe("correct");
});

it("writes dollars with both places of their cents", () => {
  const written = ["$", "dollars", "元", "m"].map((unit) => answerText({ display: "7.5", unit }, "en"));
  expect(written).toEqual(["$7.50", "7.50 dollars", "7.5 元", "7.5 m"]);
});
