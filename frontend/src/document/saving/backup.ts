import { type JsonObject, parseJson, stringifyJson } from "../../api/json";
import { asDocument } from "../read";
import type { Draft } from "./autosave";

/** Unsaved work in localStorage. Each open editor has its own entry, so that two tabs never overwrite each other's. */
export function backupOf(flowKey: string) {
  const prefix = `patchbay.unsaved/${flowKey}/`;
  const entry = prefix + Math.random().toString(36).slice(2);

  function write(draft: Draft | null): void {
    try {
      if (draft) localStorage.setItem(entry, stringifyJson({ ...draft, at: Date.now() }));
      else localStorage.removeItem(entry);
    } catch {
      // Storage is full or forbidden. The warning before leaving still stands.
    }
  }

  /** Takes over the newest work that an earlier editor left. */
  function take(): Draft | null {
    try {
      const left = Object.entries(localStorage)
        .filter(([name]) => name.startsWith(prefix))
        .map(([name, text]) => ({ name, ...parseJson<{ document: JsonObject; etag: string; at: number }>(text) }));
      const [newest] = left.sort((a, b) => b.at - a.at);
      if (!newest) return null;
      const draft = { document: asDocument(newest.document), etag: newest.etag };
      localStorage.removeItem(newest.name);
      write(draft);
      return draft;
    } catch {
      return null;
    }
  }

  return { write, take };
}
