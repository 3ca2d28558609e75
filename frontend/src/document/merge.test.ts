import { expect, test } from "vitest";
import { setLabel } from "./commands";
import { merge } from "./merge";
import { openDocument, run, takeInDocument, undo, useEditor } from "./store";

const says = (text, more = {}) => ({ type: "message", text, ...more });
const flow = (steps, more = {}) => ({ format: 1, key: "test", name: "Test", steps, ...more });
const BASE = flow({ a: says("A"), b: says("B") });

test("changes to different steps and settings merge, and untouched steps keep their identity", () => {
  const mine = flow({ a: says("Mine"), b: says("B"), c: says("C") });
  const theirs = flow({ a: says("A", { next: "d" }), d: says("D") }, { name: "Theirs" });
  const { document, clashes } = merge(BASE, mine, theirs);
  expect(clashes).toEqual([]);
  expect(document).toEqual(flow({ a: says("Mine", { next: "d" }), c: says("C"), d: says("D") }, { name: "Theirs" }));
  expect(document.steps.c).toBe(mine.steps.c);
  expect(merge(BASE, mine, structuredClone(BASE)).document).toBe(mine);
});

test.each([
  ["one setting", { a: says("Mine") }, { a: says("Theirs") }, "a"],
  ["a deleted step", {}, { a: says("Theirs") }, "a"],
  ["a new id", { a: says("A"), new: { type: "end" } }, { a: says("A"), new: says("Hi") }, "new"],
])("both changed %s", (_, mine, theirs, step) => {
  const base = flow({ a: says("A") });
  expect(merge(base, flow(mine), flow(theirs))).toEqual({ document: flow(mine), clashes: [step] });
  expect(merge(base, flow(mine), flow(theirs), "theirs").document).toEqual(flow(theirs));
});

test("moving the same card is no clash, and nor is connecting two exits of a step", () => {
  const mine = flow({ ...BASE.steps, a: says("A", { next: { yes: "b" } }) }, { layout: { a: [1, 1] } });
  const theirs = flow({ ...BASE.steps, a: says("A", { next: { no: "b" } }) }, { layout: { a: [2, 2] } });
  const { document, clashes } = merge(BASE, mine, theirs);
  expect([document.steps.a.next, document.layout, clashes]).toEqual([{ yes: "b", no: "b" }, { a: [1, 1] }, []]);
});

test("a new order of values is taken in", () => {
  const sets = (values) => flow({ set: { type: "set", values } });
  const { document } = merge(sets({ x: 1, y: 2 }), sets({ x: 5, y: 2 }), sets({ y: 2, x: 1 }));
  expect(JSON.stringify(document.steps.set.values)).toBe('{"y":2,"x":5}');
});

test("undo takes back one's own changes, and stops at one that was changed since", () => {
  openDocument(BASE, []);
  run(setLabel("a", "Mine"));
  run(setLabel("b", "Mine too"));
  const { document } = useEditor.getState();
  takeInDocument({ ...document, steps: { ...document.steps, a: says("A", { label: "Theirs" }) } });
  undo();
  undo();
  expect(useEditor.getState().document.steps).toEqual({ a: says("A", { label: "Theirs" }), b: says("B") });
});
