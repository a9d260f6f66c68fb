import type { Client } from "@langchain/langgraph-sdk";
import { readCredential, signCredential } from "./credential.js";
import { loopbackClient } from "./loopback-client.js";
import type { User } from "./user.js";

/** The server's own API as `user`, under every rule that binds their own requests. No token of theirs is needed. */
export function clientAs({ id, roles, team }: User): Client {
  return loopbackClient(() => signCredential("Delegated", { id, roles, team }));
}

/** The user for whom `clientAs` made this Authorization header, if it did. */
export function delegatedUser(authorization: string | null): User | undefined {
  return readCredential("Delegated", authorization) as User | undefined;
}
