import Fraction from "fraction.js";
import { describe, expect, it } from "vitest";
import { evaluate } from "../../src/math/evaluate.js";
import { displayOf } from "../../src/math/format.js";
import { MathError } from "../../src/math/math-error.js";

const named = (values: Record<string, string | number>) =>
  new Map(Object.entries(values).map(([name, value]) => [name, new Fraction(value)]));

function refusal(expression: string, names?: Map<string, Fraction>) {
  try {
    evaluate(expression, names);
  } catch (error) {
    if (error instanceof MathError) return error;
    throw error;
  }
  throw new Error(`${expression} was not refused`);
}

describe("values", () => {
  it.each(
    Object.entries({
      "3/10": ["0.1+0.2", ".1 + .2", "０．１＋０．２", "0。1+0。2", "30%", "(10+20)％", "3:10", "1+2:5+5", "3∶10"],
      "12": [
        "3*4",
        "3×4",
        "3·4",
        "3 x 4",
        "3x4",
        "3X4",
        "3✖️4",
        "3(4)",
        "(3)(4)",
        "3x(2+2)",
        "3\\times4",
        "$3 \\cdot 4$",
      ],
      "14": ["2+3×4", "2(3+4)", "2×{1+[2×（1+2）]}", "2×【3+4】", "\\left(3+4\\right)*2", "\uFEFF 20 − 6\r\n"],
      "7": ["3+4=", "3+4=?", "3＋4＝？", "3+4?", "3+4=( )", "3+4=___", "3+4。", "$3 + $4", "3--4"],
      "3/2": [
        "1(1/2)",
        "1((1)/(2))",
        "1 1/2",
        "1又1/2",
        "1½",
        "1¹⁄₂",
        "1\\frac{1}{2}",
        "\\frac{1+2}{2}",
        "\\dfrac32",
        "\\frac{\\frac{3}{4}}{0.5}",
      ],
      "-3/2": ["-1 1/2", "-1(1/2)", "0-1又1/2"],
      "8": ["6÷3/4", "6 ÷ ¾", "6/(3/4)", "2³", "2**3", "2^{3}", "(1/2)^-3", "0.5⁻³", "4(6/3)", "96/3/4"],
      "-9": ["-3^2", "-3²"],
      "512": ["2^3^2"],
      "3/16": ["3/4^2"],
      "25": ["5/20%"],
      "2400": ["1,200×2", "1，200*2", "floor(2,400.5)", "max(1,200)*12", "2{,}400", "min((2,400), 9999)"],
      "3": [
        "floor(7/2)",
        "FLOOR(3.9)",
        "Math.floor(3.5)",
        "Ceil(2.1)",
        "round(2.5)",
        "7//2",
        "min(5,3,4)",
        "gcd(6、9)",
      ],
      "2": ["mod(17,5)", "17 mod 5", "mod(-3, 5)", "1/2 ÷ 1/4"],
      "101/100": ["round(1.005, 2)"],
      "-3": ["round(-2.5)", "floor(-2.5)"],
      "1200": ["1 000+200", "1\u2009200", "max(1\u00a0200, 900)"],
      "1300": ["round(1250, -2)"],
      "60": ["lcm(4, 6, 10)", "3x4x5"],
      "1": ["(-1)^(10^100)", "1^(10^100)", "7^0"],
      "9007199254740993": ["9007199254740992+1"],
    }).flatMap(([exact, expressions]) => expressions.map((expression) => [expression, exact])),
  )("%j is %s", (expression, exact) => {
    expect(evaluate(expression).exact).toBe(exact);
  });

  it("shows decimals that end, and fractions where they were used or nothing else is exact", () => {
    const shown = ["0.1+0.2", "10÷4", "10÷3", "1/2+1/4", "1/2+0.25", "0-0.05"].map((sum) => evaluate(sum).display);
    expect(shown).toEqual(["0.3", "2.5", "10/3", "3/4", "0.75", "-0.05"]);
    expect(displayOf(new Fraction(1n, 999999999999999989n))).toBe("1/999999999999999989");
  });

  it("gives the remainder only when whole numbers divide unevenly at the end", () => {
    expect(evaluate("(24+3*5)/6").division).toEqual({ quotient: new Fraction(6), remainder: new Fraction(3) });
    expect(evaluate("10/3").division).toEqual({ quotient: new Fraction(3), remainder: new Fraction(1) });
    for (const sum of ["12÷3", "1.5÷4", "10÷3+1", "-10÷3", "10:3", "3/4"])
      expect(evaluate(sum).division).toBeUndefined();
  });

  it("says so when it takes π as 3.14", () => {
    expect(evaluate("π×2²")).toMatchObject({ display: "12.56", steps: ["π ≈ 3.14", "2^2 = 4", "3.14 × 4 = 12.56"] });
    expect(evaluate("pi*7", named({ pi: "22/7" }))).toMatchObject({ exact: "22", steps: ["22/7 × 7 = 22"] });
  });
});

describe("names", () => {
  const names = named({ 总数: 39, 人数: 6, "total cost": "2.5", "3包糖": 15, third: "1/3", debt: -2, x4: 10 });

  it.each([
    ["总数/人数", "39 ÷ 6", "13/2"],
    ["total cost x 人数", "2.5 × 6", "15"],
    ["3包糖+3", "15 + 3", "18"],
    ["人数/third", "6 ÷ 1/3", "18"],
    ["third^2 - debt^2 - debt", "(1/3)^2 - (-2)^2 - (-2)", "-17/9"],
    ["3x4", "3 × 10", "30"],
    ["n*人数=总数+3", "n × 6 = 39 + 3", "7"],
  ])("%s is written %s", (expression, written, exact) => {
    expect(evaluate(expression, names)).toMatchObject({ written, exact });
  });

  it("names an unknown name and the known ones", () => {
    expect(refusal("总数/人", names).localized.en).toMatch(/"人".*总数, 人数/);
  });

  it("stops growth through a chain of names", () => {
    const chain = named({ a: 10 });
    for (let step = 0; step < 8; step++) chain.set("a", evaluate("a*a", chain).value);
    expect(refusal("a*a", chain).kind).toBe("too_large");
  });
});

describe("steps", () => {
  it.each([
    ["1+2+3*(5-1)", ["5 - 1 = 4", "3 × 4 = 12", "1 + 2 = 3", "3 + 12 = 15"]],
    ["1/2+1/3", ["1/2 + 1/3 = 3/6 + 2/6 = 5/6"]],
    ["6÷3/4", ["6 ÷ 3/4 = 6 × 4/3 = 8"]],
    ["80*(1-25%)", ["1 - 25% = 0.75", "80 × 0.75 = 60"]],
    ["6/8", ["6/8 = 3/4"]],
    ["7", []],
    ["3x+2=14", ["3x + 2 = 14", "3x = 14 - 2", "3x = 12", "x = 12 ÷ 3", "x = 4"]],
    ["3:x=6:8", ["3 : x = 6 : 8", "6x = 3 × 8", "6x = 24", "x = 24 ÷ 6", "x = 4"]],
    ["2x+4(35-x)=94", ["2x + 4 × (35 - x) = 94", "140 - 2x = 94", "2x = 140 - 94", "2x = 46", "x = 46 ÷ 2", "x = 23"]],
  ])("works out %s as a child would", (expression, steps) => {
    expect(evaluate(expression).steps).toEqual(steps);
  });
});

describe("equations", () => {
  it.each([
    ["3*x+2=14", "4"],
    ["12/x=4", "3"],
    ["12÷2x=3", "2"],
    ["14=2+3y", "4"],
    ["5x-3=2x+9", "4"],
    ["x/(x+1)=2/3", "2"],
    ["60/x+30/(2x)=5", "15"],
    ["(x+2):(x-1)=3:2", "7"],
    ["x-20%x=40", "50"],
    ["50*x%=10", "20"],
    ["1/2x+2^2=floor(6.5)", "4"],
    ["3+□=8", "5"],
    ["3+（ ）=8", "5"],
    ["?×4=8", "2"],
    ["4 x ? = 8", "2"],
    ["3 x (n+1) = 15", "4"],
    ["2x(3+1)=16", "2"],
    ["鸡*2+(35-鸡)*4=94", "23"],
    ["total = 3*4", "12"],
  ])("%s gives %s", (expression, exact) => {
    expect(evaluate(expression).exact).toBe(exact);
  });
});

describe("refusals", () => {
  it.each(
    Object.entries({
      division_by_zero: ["5÷0", "5/0", "1/(2-2)", "3:0", "mod(5,0)", "0^-1", "1又1/0", "x/0=1", "0/x=4"],
      undefined: ["0^0", "2^0.5", "gcd(1.5, 3)", "round(1, 0.5)"],
      unknown_name: ["a+1", "5个+3个", "24/6=4块", "x+y=3", "constructor", "__proto__+1"],
      no_unknown: ["3+4=7"],
      not_linear: ["x*x=4", "x^2=4", "2^x=8", "floor(x)=2", "x=4/x"],
      no_solution: ["x+1=x", "12/x=0"],
      many_solutions: ["2x=x+x"],
      too_large: ["9^9^9", "10^400", "0.1^400", "round(1, 999999999)", "9".repeat(401), "1+".repeat(1e6)],
      unreadable: ["", "3+", "(3+4", "3+4)", "(3+4]", "3 4", "1.2.3", "1,5", "17%5", "5!", "1:2:3", "1=x=2", "sqrt(4)"],
    }).flatMap(([kind, expressions]) => expressions.map((expression) => ({ kind, expression }))),
  )("$expression is $kind", ({ kind, expression }) => {
    const error = refusal(expression);
    expect(error).toMatchObject({ kind, httpStatus: 422 });
    expect(error.message).toMatch(/[a-z]{2} [a-z]{2}.*\p{Script=Han}/u);
  });

  it.each([`${"(".repeat(900)}1${")".repeat(900)}`, `${"-".repeat(1900)}1`, `${"1^".repeat(900)}1`])(
    "refuses deep nesting %#",
    (expression) => {
      expect(refusal(expression).message).toContain("nested too deeply");
    },
  );

  it("keeps the working of a long equation short", () => {
    expect(evaluate(`x${"+1".repeat(900)}=1000`).steps.slice(1)).toEqual([
      "x + 900 = 1000",
      "x = 1000 - 900",
      "x = 100",
    ]);
  });

  it("takes the longest sum within the limit", () => {
    expect(evaluate(`${"1+".repeat(999)}1`).exact).toBe("1000");
    expect(evaluate(`${"x+".repeat(990)}x=991`).exact).toBe("1");
  });

  it.each([
    ["(3+4", 'no closing ")"'],
    ["3+", 'missing after "+"'],
    ["17 % 5", "mod(a, b)"],
    ["mod(17)", "mod(a, b)"],
    ["max(1,200, 900)", "thousands commas"],
    ["max(1,000,5)", "thousands commas"],
    ["sqrt(4)", 'no function "sqrt"'],
    ["①3+4", '"①" is not a number'],
    ["2₁+1", '"₁" is not a number'],
    ["100、200", '"," is not expected'],
    ["1 200+5", '"200" is not expected'],
  ])("names the cause in %s", (expression, cause) => {
    expect(refusal(expression).message).toContain(cause);
  });
});
