import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import { userOf } from "../api/authenticate.js";
import { ShufangError } from "../core/errors.js";
import { hasRole } from "../core/user.js";
import type { Backend } from "./backend.js";
import { batched } from "./database/batching.js";

/** A probe gives up long before the pool does. */
const READY_WITHIN_MS = 2_000;
const METRICS_ROLES = ["metrics", "admin"];

/** What a load balancer and Prometheus ask. */
export function operatorRoutes({ db, metrics }: Backend): Hono {
  // Anyone may ask, so a flood of probes must not crowd the heartbeats out.
  const ping = batched((probes: true[]) => db.reserved.query("SELECT 1").then(() => probes));
  return new Hono()
    .get("/ready", async (c) => {
      if (await Promise.race([ping(true), sleep(READY_WITHIN_MS, false, { ref: false })])) return c.json({ ok: true });
      throw new ShufangError("unavailable", "The database is not answering.");
    })
    .get("/metrics", async (c) => {
      const user = await userOf(c.req.raw);
      if (!METRICS_ROLES.some((role) => hasRole(user, role))) {
        throw new ShufangError("permission_denied", "permission denied: metrics need the role metrics or admin.");
      }
      return c.body(await metrics.registry.metrics(), 200, { "content-type": metrics.registry.contentType });
    });
}
