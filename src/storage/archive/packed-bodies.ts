import { promisify } from "node:util";
import { brotliCompress, brotliDecompress, constants } from "node:zlib";
import type { BaseStore } from "@langchain/langgraph";
import { z } from "zod";
import { type Bodies, storeBodies } from "../files/bodies.js";
import { MAX_FILE_BYTES } from "../files/file-errors.js";

/** The best quality saves a fifteenth more and takes twenty times as long. */
const PACKING = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } };
/** Users can write bodies through the Store API, and a small one could unpack to gigabytes. */
const UNPACKING = { maxOutputLength: MAX_FILE_BYTES };

const packedSchema = z.object({ v: z.literal(2), brotli: z.string() });

/** Compressed, because an archive is one more copy of its thread. Bodies of version 1 are plain, and still read. */
export function packedBodies(store: BaseStore, namespace: string[]): Bodies {
  const plain = storeBodies(store, namespace);
  const bodies = [...namespace, "bodies"];
  return {
    async put(id: string, bytes: Uint8Array): Promise<void> {
      const packed = await promisify(brotliCompress)(bytes, PACKING);
      await store.put(bodies, id, { v: 2, brotli: packed.toString("base64") }, false);
    },

    async get(id: string): Promise<Uint8Array | undefined> {
      const packed = packedSchema.safeParse((await store.get(bodies, id))?.value).data;
      if (!packed) return plain.get(id);
      return promisify(brotliDecompress)(Buffer.from(packed.brotli, "base64"), UNPACKING).catch(() => undefined);
    },

    delete: plain.delete,
  };
}
