import { Hono } from "hono";
import { z } from "zod";
import { cachedEmbed } from "../../storage/embedding.js";
import { loadSkills } from "../../storage/skills/load-skills.js";
import { rankSkills } from "../../storage/skills/skill.js";
import { ownFiles } from "../../storage/workspace.js";
import { type ApiEnv, queryOf, unlessBlank } from "../api-env.js";

export const querySchema = z.object({
  q: z.string().trim().optional(),
  limit: unlessBlank(z.coerce.number().int().min(1).optional()),
});

export const skillRoutes = new Hono<ApiEnv>().get("/skills", async (c) => {
  const { q, limit } = queryOf(c, querySchema);
  const { account } = c.var;
  const { skills, problems, warnings } = await loadSkills(account.user, ownFiles(account));
  return c.json({
    skills: q ? await rankSkills(skills, q, limit, cachedEmbed(account.user)) : skills.slice(0, limit),
    problems,
    warnings,
  });
});
