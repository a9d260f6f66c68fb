import { Command } from "commander";
import { print, printJson } from "../terminal/output.js";

const MARKS = { ok: "ok  ", note: "note", failed: "FAIL" } as const;

async function doctor({ json }: { json?: boolean }): Promise<void> {
  const { examine } = await import("../doctor/examine.js");
  const findings = [];
  for await (const finding of examine()) {
    findings.push(finding);
    if (!json) print(`${MARKS[finding.status]}  ${finding.check.padEnd(10)}  ${finding.message}`);
  }
  const ok = findings.every(({ status }) => status !== "failed");
  if (json) printJson({ ok, findings });
  process.exitCode = ok ? 0 : 1;
}

export function doctorCommand(): Command {
  return new Command("doctor")
    .description("check the settings, the database and the model, and say how to fix what fails")
    .option("--json", "print the findings as JSON")
    .action(doctor);
}
