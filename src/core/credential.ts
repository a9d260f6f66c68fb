import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { isSplitHost } from "./loopback-client.js";
import { splitHostSettings } from "./settings/auth.js";

/** What the server's calls to itself may be: its own, a user's made for them, or a user's request passed on. */
type Scheme = "Server" | "Delegated" | "Relayed";

/** One is made for each request, and need only outlast its way there. */
const LIFETIME_MS = 60_000;

let processKey: Buffer | undefined;

/** A host of one process keeps a random key even if a shared one is set, so that nothing outside can sign for it. */
function signed(text: string): string {
  processKey ??= randomBytes(32);
  const key = isSplitHost() ? splitHostSettings().key : processKey;
  return `${text}.${createHmac("sha256", key).update(text).digest("base64url")}`;
}

/** A header's value with which this server proves `claims` to itself, for a minute. */
export function signCredential(scheme: Scheme, claims: object = {}): string {
  return signed(`${scheme} ${Date.now() + LIFETIME_MS}.${Buffer.from(JSON.stringify(claims)).toString("base64url")}`);
}

/** The claims that `signCredential` put in `header`, if it made it, under this scheme, and it has not expired. */
export function readCredential(scheme: Scheme, header: string | null | undefined): object | undefined {
  const [, givenScheme, expiresAt, claims] = header?.match(/^(\w+) (\d+)\.([\w-]+)\./) ?? [];
  if (!header || !claims || givenScheme !== scheme || Number(expiresAt) < Date.now()) return undefined;
  const [given, expected] = [Buffer.from(header), Buffer.from(signed(`${scheme} ${expiresAt}.${claims}`))];
  if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
  return JSON.parse(Buffer.from(claims, "base64url").toString()) as object;
}
