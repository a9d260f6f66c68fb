import { expect, it } from "vitest";
import { bareArithmetic } from "../../src/math/bare-arithmetic.js";
import { evaluate } from "../../src/math/evaluate.js";

it.each([
  ["10÷3", "10/3"],
  ["10/3", "10/3"],
  ["计算 3×4=？", "12"],
  ["What is 0.1+0.2?", "3/10"],
  ["what’s 15% of 80?", "12"],
  ["12 divided by 4 equals what?", "3"],
  ["3加5等于几", "8"],
  ["请帮我算一下：１２除以４是多少？", "3"],
  ["5的平方", "25"],
  ["2/3的平方", "4/9"],
  ["3/4 squared", "9/16"],
  ["-3的平方", "9"],
  ["3x+2=14", "4"],
  ["解方程：3x+2=14，求x", "4"],
  ["solve for x: 3:x=6:8", "4"],
  ["3+?=8", "5"],
  ["3+4 = ?", "7"],
  ["1又1/2+1/2", "2"],
  ["gcd(12, 18)", "6"],
  ["6/8=．", "3/4"],
  ["3:4=?", "3/4"],
  ["100-20-30", "50"],
  ["计算 2025-12-25", "1988"],
])("%s is arithmetic worth %s", (message, exact) => {
  expect(evaluate(bareArithmetic(message) ?? "").exact).toBe(exact);
});

it.each(["5÷0", "9^9^9", "x*x=4", "1+".repeat(5000)])("leaves the refusal of sum %# to the engine", (message) => {
  expect(bareArithmetic(message)).toBe(message);
});

it.each([
  ...["", "9", "-3", "3/4", "50%", "1,200", "1 1/2", "what is 5?", "π"],
  ...[
    "2025-12-25",
    "2025/1/5",
    "12/25/2025",
    "2025.12.25",
    "2025年12月25日",
    "9:30",
    "3：4",
    "138-1234-5678",
    "010-12345678",
  ],
  ...["x=4", "3+4=8", "she wrote 9", "why is 3+4 7?", "3除12", "a+b", "3+4\n5+6", "3+4!", "5 m + 3 m", "what is love?"],
  ...["3:30+45", "what is 10:30 - 45?", "100 divided by 20% of 50", "①3+4"],
  "24 块糖平均分给 6 个同学，每人几块？",
])("%j is not arithmetic", (message) => {
  expect(bareArithmetic(message)).toBeUndefined();
});
