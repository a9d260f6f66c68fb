import { html, raw } from "hono/html";
import { ShufangError } from "../../core/errors.js";
import { detectLocale, type Locale } from "../../core/locale.js";
import type { PracticeProblem } from "../practice/problem.js";
import { solveInOneStep } from "../working.js";
import { answerText, equationText } from "../write-working.js";

export interface Worksheet {
  title: string;
  /** Small print that tells this sheet and its key from others. */
  note: string;
  problems: readonly PracticeProblem[];
  locale: Locale;
}

const WORDS = {
  zh: { lang: "zh-CN", blanks: ["姓名", "日期", "得分"], answer: "答：", key: "参考答案", empty: "没有要做的题。" },
  en: {
    lang: "en",
    blanks: ["Name", "Date", "Score"],
    answer: "Answer:",
    key: "Answer key",
    empty: "There is nothing to practice.",
  },
};

const STYLE = `
@page { size: A4; margin: 16mm 18mm; @bottom-center { content: counter(page); font: 9pt sans-serif; } }
body { max-width: 174mm; margin: 0 auto; color: #000; background: #fff; overflow-wrap: anywhere;
  font: 12.5pt/1.6 "Helvetica Neue", Arial, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif; }
h1, h2 { margin: 0; font-size: 18pt; text-align: center; }
.note { margin: 0 0 4mm; color: #555; font-size: 9pt; text-align: center; }
.blanks { display: flex; justify-content: space-between; margin: 0 0 5mm; padding-bottom: 4mm; border-bottom: 1pt solid; }
.blank::after { content: ""; display: inline-block; width: 36mm; margin-left: 2mm; border-bottom: 0.6pt solid; }
ol { margin: 0; padding-left: 11mm; }
li { break-inside: avoid; }
li p { margin: 0; white-space: pre-line; }
li .blank { margin: 19mm 0 5mm; text-align: right; }
li .blank::after { width: 55mm; }
.key { break-before: page; font-size: 11pt; }
.key li { margin-bottom: 1.5mm; }
.key b { display: inline-block; min-width: 55mm; padding-right: 4mm; }
@media screen { body { padding: 12mm 5mm; } .key { margin-top: 12mm; padding-top: 12mm; border-top: 1pt dashed; } }
`;

/** The sum behind a key, as an exercise book has it. Empty when the problem has no single expression. */
function workingOf({ stem, expression }: PracticeProblem, locale: Locale): string {
  try {
    const [step] = solveInOneStep(stem, expression).steps;
    return step ? equationText(step, locale) : "";
  } catch (error) {
    if (error instanceof ShufangError) return "";
    throw error;
  }
}

/** A page to print on A4, with room to work, and the key on a page of its own. It has no script and loads nothing. */
export function worksheetPage({ title, note, problems, locale }: Worksheet): string {
  const words = WORDS[locale];
  const questions = problems.map(({ stem }) => html`<li><p>${stem}</p><p class="blank">${words.answer}</p></li>`);
  const keys = problems.map((problem) => {
    // A mistake book may hold problems in both languages.
    const language = detectLocale(problem.stem) ?? locale;
    return html`<li><b>${answerText(problem, language)}</b> ${workingOf(problem, language)}</li>`;
  });
  const body = html`<p class="blanks">${words.blanks.map((name) => html`<span class="blank">${name}</span>`)}</p>
<ol>${questions}</ol>
<section class="key"><h2>${words.key}</h2><p class="note">${title} · ${note}</p><ol>${keys}</ol></section>`;
  return `${html`<!doctype html>
<html lang="${words.lang}">
<head>
<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${raw(STYLE)}</style>
</head>
<body>
<h1>${title}</h1><p class="note">${note}</p>
${problems.length > 0 ? body : html`<p>${words.empty}</p>`}
</body>
</html>`}`;
}
