import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Plugin } from "vite";

const WORTH_IT_FROM_BYTES = 4000;

/** WhiteNoise compresses nothing itself, but serves a `.gz` that lies beside a file. */
export const precompress = (): Plugin => ({
  name: "precompress",
  writeBundle({ dir = "" }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => /\.(js|css|svg)$/.test(name))) {
      const content = readFileSync(join(dir, name));
      if (content.length >= WORTH_IT_FROM_BYTES) writeFileSync(join(dir, `${name}.gz`), gzipSync(content));
    }
  },
});
