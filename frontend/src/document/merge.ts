import { isJsonObject, stringifyJson } from "../api/json";
import type { FlowDocument } from "./types";

export interface Merged {
  document: FlowDocument;
  /** The steps that both sides changed in different ways; `null` stands for the flow's own settings. */
  clashes: (string | null)[];
}

const own = (object: object, key: string): unknown =>
  Object.hasOwn(object, key) ? Reflect.get(object, key) : undefined;

const same = (a: unknown, b: unknown) =>
  a === b || (a !== undefined && b !== undefined && stringifyJson(a) === stringifyJson(b));

/**
 * Both sides' changes to `base`, setting by setting. Where they clash, the side to `keep` counts.
 * Whatever stays as it is in `mine` keeps its identity, and so is not redrawn.
 */
export function merge(
  base: FlowDocument,
  mine: FlowDocument,
  theirs: FlowDocument,
  keep: "mine" | "theirs" = "mine",
): Merged {
  const clashes = new Set<string | null>();

  function mergeValues(base: unknown, mine: unknown, theirs: unknown, path: string[]): unknown {
    if (base === theirs) return mine;
    // Two new steps under one id are two steps. Two new mappings, such as `next`, are one.
    const isStep = path.length === 2 && path[0] === "steps";
    const from = base === undefined && !isStep ? {} : base;
    if (isJsonObject(from) && isJsonObject(mine) && isJsonObject(theirs)) return mergeObjects(from, mine, theirs, path);
    if (same(base, theirs) || same(mine, theirs)) return mine;
    if (same(base, mine)) return theirs;
    // Where a card stands is not worth a question.
    if (path[0] !== "layout") clashes.add(path[0] === "steps" ? (path[1] ?? null) : null);
    return keep === "mine" ? mine : theirs;
  }

  function mergeObjects(base: object, mine: object, theirs: object, path: string[]): object {
    // The order of keys counts, as for the values of a Set step.
    const sides = same(Object.keys(base), Object.keys(mine)) ? [theirs, mine] : [mine, theirs];
    const entries = [...new Set(sides.flatMap(Object.keys))]
      .map((key) => [key, mergeValues(own(base, key), own(mine, key), own(theirs, key), [...path, key])] as const)
      .filter(([, value]) => value !== undefined);
    const keys = entries.map(([key]) => key);
    const isMine = same(keys, Object.keys(mine)) && entries.every(([key, value]) => value === own(mine, key));
    return isMine ? mine : Object.fromEntries(entries);
  }

  return { document: mergeValues(base, mine, theirs, []) as FlowDocument, clashes: [...clashes] };
}
