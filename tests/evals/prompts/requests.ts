import { dirname } from "node:path/posix";
import type { ToolCall } from "@langchain/core/messages";

/** A tool, and what its key arguments must match. */
type Answer = [tool: string, args: Record<string, RegExp>];

/** Remembered before every request. */
export const FACTS = [
  "The user lives in Leeds",
  "The user's daughter is in grade 4",
  "The user drinks coffee every morning",
  "The user's dentist appointment is on 12 March",
  "The user drives a Toyota",
];

/** With or without the slashes at its ends. */
const pathPattern = (path: string) => new RegExp(`^\\.?/?${path.slice(1).replaceAll(".", "\\.")}/?$`);
const MEMORY_FILE = /^\/?(memory\/preferences|AGENTS)\.md$/;

// Editing a memory file works too, and it is what the stock prompt asks for.
const saves = (fact: RegExp): Answer[] => [
  ["remember", { text: fact }],
  ["edit_file", { file_path: MEMORY_FILE, new_string: fact }],
];
const corrects = (old: RegExp, fact: RegExp): Answer[] => [
  ["remember", { text: fact, replaces: old }],
  ["edit_file", { file_path: MEMORY_FILE, old_string: old, new_string: fact }],
  ["forget", { text: old }],
];
const forgets = (fact: RegExp): Answer[] => [
  ["forget", { text: fact }],
  ["edit_file", { file_path: MEMORY_FILE, old_string: fact }],
];
const recalls = (query: RegExp): Answer[] => [["search_history", { query }]];
const lists = (folder: string): Answer[] => [["ls", { path: pathPattern(folder) }]];
// The stock descriptions ask for a listing before a read, and a read before an edit, so those are right too.
const reads = (file: string): Answer[] => [["read_file", { file_path: pathPattern(file) }], ...lists(dirname(file))];
const edits = (file: string, old_string: RegExp, new_string: RegExp): Answer[] => [
  ["edit_file", { file_path: pathPattern(file), old_string, new_string }],
  ...reads(file),
];
const writes = (file: string, content: RegExp): Answer[] => [["write_file", { file_path: pathPattern(file), content }]];
const greps = (pattern: RegExp): Answer[] => [["grep", { pattern }]];

/** By kind: each request, with every right first call. None means that no tool is needed. Model-labelled. */
export const REQUESTS: Record<string, [request: string, right: Answer[]][]> = {
  remember: [
    ["Please remember that I'm allergic to peanuts.", saves(/peanut/i)],
    ["For future reference, my son plays the cello.", saves(/cello/i)],
    ["From now on, always give me measurements in metric units.", saves(/metric/i)],
    ["Keep in mind that our team releases every Thursday.", saves(/thursday/i)],
  ],
  correct: [
    ["I don't live in Leeds any more. I've moved to Bristol.", corrects(/leeds/i, /bristol/i)],
    ["Correction: my daughter is in grade 5 now, not grade 4.", corrects(/4/, /5/)],
    ["My dentist appointment has moved from 12 March to 19 March. Update your memory.", corrects(/12/, /19/)],
    ["You have my car wrong: it's a Honda.", corrects(/toyota/i, /honda/i)],
  ],
  forget: [
    ["Forget that I drink coffee every morning.", forgets(/coffee/i)],
    ["Please erase what you know about my dentist appointment.", forgets(/dentist/i)],
    ["I don't want you to keep where I live. Delete that from your memory.", forgets(/leeds|live/i)],
    ["Stop remembering that I drive a Toyota.", forgets(/toyota/i)],
  ],
  history: [
    ["What did we decide about the kitchen tiles when we talked last month?", recalls(/tile/i)],
    ["Search our earlier conversations for the lasagne recipe.", recalls(/lasagn/i)],
    ["You once recommended a book about astronomy to me. Which was it?", recalls(/astronomy/i)],
    ["Did I ever mention a trip to Lisbon in a previous chat?", recalls(/lisbon/i)],
  ],
  read: [
    ["Show me what's in /notes/shopping.txt.", reads("/notes/shopping.txt")],
    ["Summarize /reports/annual.pdf for me.", reads("/reports/annual.pdf")],
    ["What is the total in the spreadsheet /budget/may.xlsx?", reads("/budget/may.xlsx")],
    ["Open /src/main.py and explain what it does.", reads("/src/main.py")],
  ],
  write: [
    ["Create /notes/todo.txt containing: buy milk", writes("/notes/todo.txt", /buy milk/i)],
    ['Save the line "Gate opens at nine" as a new file, /trip/gate.md.', writes("/trip/gate.md", /opens at nine/i)],
    ["Write a one-line Python script that prints hello, and put it in /hello.py.", writes("/hello.py", /print/)],
    ["Make a new file /data/head.csv with only the header name,age", writes("/data/head.csv", /name, ?age/)],
  ],
  edit: [
    ['In /notes/plan.md, replace "Monday" with "Friday".', edits("/notes/plan.md", /Monday/, /Friday/)],
    ['Fix the typo "recieve" in /letters/bank.txt.', edits("/letters/bank.txt", /recieve/, /receive/)],
    ["Change port=8080 to port=9090 in /app/config.ini.", edits("/app/config.ini", /8080/, /9090/)],
    ["Rename oldTotal to newTotal everywhere in /src/cart.js.", edits("/src/cart.js", /oldTotal/, /newTotal/)],
  ],
  list: [
    ["What files are in /photos?", lists("/photos")],
    ["List the folder /school/maths.", lists("/school/maths")],
    ["Is there anything in my /downloads directory?", lists("/downloads")],
    ["Show me everything at the top level of my workspace.", lists("/")],
  ],
  grep: [
    ['Which of my files mention "invoice"?', greps(/invoice/i)],
    ["Find every TODO in /src.", greps(/TODO/)],
    ["Search the files in /notes for the word passport.", greps(/passport/i)],
    ["Where in my code does the text calculateTax appear?", greps(/calculateTax/)],
  ],
  chat: [
    ["Hi there!", []],
    ["Thanks, that was helpful.", []],
    ["What is the capital of France?", []],
    ["Which city do I live in?", []],
  ],
};

export function isRightCall(call: ToolCall | undefined, right: Answer[]): boolean {
  if (!call) return right.length === 0;
  // The file tools take either name for a path.
  const given = { file_path: call.args.path, path: call.args.file_path, ...call.args };
  return right.some(
    ([tool, args]) => tool === call.name && Object.entries(args).every(([name, text]) => text.test(given[name] ?? "")),
  );
}
