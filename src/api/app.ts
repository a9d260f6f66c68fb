import { Hono } from "hono";
import { describeError } from "../core/describe-error.js";
import { ShufangError } from "../core/errors.js";
import { logger } from "../core/logger.js";
import { type ApiEnv, withAccount } from "./api-env.js";
import { errorBody } from "./error-body.js";
import { auditRoutes } from "./routes/audit.js";
import { contextWindowRoutes } from "./routes/context-window.js";
import { exportRoutes } from "./routes/export.js";
import { fileRoutes } from "./routes/files.js";
import { historyRoutes } from "./routes/history.js";
import { knowledgeRoutes } from "./routes/knowledge.js";
import { learnerRoutes } from "./routes/learners.js";
import { mathRoutes } from "./routes/math.js";
import { meRoutes } from "./routes/me.js";
import { memoryRoutes } from "./routes/memories.js";
import { pageRoutes } from "./routes/page.js";
import { practiceRoutes } from "./routes/practice.js";
import { skillRoutes } from "./routes/skills.js";
import { statusRoutes } from "./routes/status.js";
import { usageRoutes } from "./routes/usage.js";
import { worksheetRoutes } from "./routes/worksheets.js";
import { splitHostEntry, splitHostRelays } from "./split-host.js";
import { stockRoutes } from "./stock-routes.js";
import { threadDataRoutes } from "./thread-data.js";

/** langgraph.json's `http.app`. */
export const app = new Hono<ApiEnv>()
  .onError((error, c) => {
    if (error instanceof ShufangError) return c.json(errorBody(error), error.httpStatus);
    logger().error({ error: describeError(error), route: c.req.routePath }, "route failed");
    return c.json(errorBody({ code: "internal", message: "The server failed. Its log has the cause." }), 500);
  })
  .route("/", splitHostEntry)
  .route("/", stockRoutes)
  .route("/", pageRoutes())
  .route("/", threadDataRoutes)
  .use("/api/*", withAccount)
  .route("/api", auditRoutes)
  .route("/api", usageRoutes)
  .route("/api", meRoutes)
  .route("/api", statusRoutes)
  .route("/api", exportRoutes)
  .route("/api", historyRoutes)
  .route("/api", mathRoutes)
  .route("/api", practiceRoutes)
  .route("/api", learnerRoutes)
  .route("/api", worksheetRoutes)
  .route("/api", contextWindowRoutes)
  .route("/api", fileRoutes)
  .route("/api", knowledgeRoutes)
  .route("/api", skillRoutes)
  .route("/", memoryRoutes)
  .route("/", splitHostRelays)
  .all("/api/*", () => {
    throw new ShufangError("not_found", "There is no such route.");
  });
