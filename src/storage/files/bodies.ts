import type { BaseStore } from "@langchain/langgraph";
import { z } from "zod";

/** Contents by UUID. A body never changes, so an old one is a version as it stands. */
export interface Bodies {
  put(id: string, bytes: Uint8Array): Promise<void>;
  get(id: string): Promise<Uint8Array | undefined>;
  delete(id: string): Promise<void>;
}

const bodySchema = z.object({ v: z.literal(1), base64: z.string() });

export function storeBodies(store: BaseStore, namespace: string[]): Bodies {
  const bodies = [...namespace, "bodies"];
  return {
    put: (id: string, bytes: Uint8Array): Promise<void> =>
      store.put(bodies, id, { v: 1, base64: Buffer.from(bytes).toString("base64") }, false),

    async get(id: string): Promise<Uint8Array | undefined> {
      const body = bodySchema.safeParse((await store.get(bodies, id))?.value).data;
      return body && Buffer.from(body.base64, "base64");
    },

    delete: (id: string): Promise<void> => store.delete(bodies, id),
  };
}

/** New bodies go to `current`. Those from before the operator changed backends are still found in `former`. */
export function movedBodies(current: Bodies, former: Bodies): Bodies {
  return {
    put: current.put,
    get: async (id: string): Promise<Uint8Array | undefined> => (await current.get(id)) ?? former.get(id),
    async delete(id: string): Promise<void> {
      await Promise.all([current.delete(id), former.delete(id)]);
    },
  };
}

/** As `movedBodies`, but `former` is asked only about what `current` lacks: a bucket that was left may be gone. */
export function returnedBodies(current: Bodies, former: Bodies): Bodies {
  return {
    ...movedBodies(current, former),
    delete: async (id: string): Promise<void> => ((await current.get(id)) ? current : former).delete(id),
  };
}
