import { expect, it } from "vitest";
import { mendEquations } from "../../../src/math/marking/mend.js";
import { givesUncheckedAnswer } from "../../../src/math/marking/unchecked.js";

it.each([
  ["So 3 × 5 = 16 sweets.", "So 3 × 5 = 15 sweets."],
  ["- **再算什么**：先算３×５＝１６（块）。", "- **再算什么**：先算３×５＝15（块）。"],
  ["3乘5等于16。", "3乘5等于15。"],
  ["Ask her: 3 times 5 is 16.", "Ask her: 3 times 5 is 15."],
  ["3 packs × 5 sweets = **16** sweets", "3 packs × 5 sweets = **15** sweets"],
  ["Step 1: $3 \\times 5 = 16$", "Step 1: $3 \\times 5 = 15$"],
  ["(that is, 24 + 15 = 38)", "(that is, 24 + 15 = 39)"],
  ["39÷6=6……2", "39÷6=6……3"],
  ["1/2 + 1/3 = 2/5", "1/2 + 1/3 = 5/6"],
  ["$4 × 3 = $13", "$4 × 3 = $12"],
  ["1. 3×5=16\n2. Share them.", "1. 3×5=15\n2. Share them."],
  ["Good. 3 × 5 = 16, so there are 16. Add 16 on. Then share.", "Good. Then share."],
  ["先想总数。\n- 她写的 3×5=16 不对。\n- 再平均分。", "先想总数。\n- 再平均分。"],
  ["Look. 3×5=15+24=39. Share.", "Look. Share."],
  ["5 ÷ 0 = 0. Try it.", "Try it."],
  ["1/3 = 0.33. Try it.", "Try it."],
  ["500 + 400 = 1 000", "500 + 400 = 900"],
])("mends or removes: %s", (prose, mended) => expect(mendEquations(prose)).toBe(mended));

it.each([
  "24 + 3 × 5 = 24 + 15 = 39",
  "Step 2: 3 × 5 = 15. Step 2 - 3 × 5 = 15.",
  "第1步:3×5=15块加上24块是39块。",
  "39 ÷ 6 = 6 remainder 3; 39/6 = 6 R3; 39 ÷ 6 = 6 with 3 left over; 39÷6=6（块）……3（块）；39÷6=6，还剩3块",
  "x + 3 = 5, 2y + 3 = 7, 3x + 2 = 14, □ - 3 + 1 = 5, 3 + 4 = x + 2",
  "20% of 50 + 1 = 11, and 10 ÷ 3 = 3.33…, or 10 ÷ 3 ≈ 3.3",
  "1 m = 100 cm, 1米+20厘米=120厘米, 1.5 = 3/2, 2 tens + 3 = 23, 3个十加4是34",
  "6 children - 24 ÷ 6 = 4 each\n- 3 × 5 = 15\n-3 + 5 = 2",
  "3 + 4 is 2 more than 5. Pages 3-5 is 3 pages. 3 × 5 = ?",
  "1,200 + 300 = 1,500 and 1/4 × 100 = 25% and 3:4 = 6:8 and .5 × 4 = 2",
  "3+4不等于8，3+4不是8，10÷3约等于3.3，3+4大于等于5",
  "10 ÷ 3 roughly equals 3.3",
  "500 + 500 = 1 000, 500 + 700 = 1 200, 1\u2009200 + 1 = 1\u2009201, 500+500=1，000",
  "3 × 25 cents = $0.75, 1米20厘米+30厘米=150厘米, 200×8折=160, 9:30 + 45 = 10:15",
  "100×100=10⁴, 7+7=2(3+4), so -5 + 3 = -2, 3+4=7...5+6=11",
])("leaves what is true: %s", (prose) => expect(mendEquations(prose)).toBe(prose));

const SHARED = "Problem: 24 sweets for 6 children. 24 ÷ 6 = 4";
it.each([
  ["They get 7 each.", "How many each, if 5 share 35?", "", true],
  ["Could it be seven?", "How many each, if 5 share 35?", "", true],
  ["每人6个。", "36个苹果分给6人，每人几个？", "", true],
  ["She has 4.", "Ann had 9 and lost 5. How many has she?", SHARED, true],
  ["Six legs.", "How many legs do a cat and a hen have?", "", true],
  ["有 24 块糖，但没说几个人，请补充一下。", "24块糖平均分，每人几块？", "", false],
  ["Please send one whole problem.", "How many is it?", "", false],
  ["I help with grades 1 to 6.", "Hello", "", false],
  ["Because 24 ÷ 6 = 4, and not 9.", "Why not 9?", SHARED, false],
  ["Try it with 10 sweets and 2 dolls.", "Why divide first?", SHARED, false],
])("knows whether %j answers %j unchecked", (prose, asked, checked, expected) => {
  expect(givesUncheckedAnswer(prose, asked, checked)).toBe(expected);
});
