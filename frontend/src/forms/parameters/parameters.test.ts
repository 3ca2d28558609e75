import { expect, test } from "vitest";
import { describeType, firstIllegalName, parametersOf, withType } from "./parameters";

test("a new list has an item type, and what the old type had is dropped", () => {
  expect(withType({ name: "seat", type: "string", choices: ["bar"] }, "list")).toEqual({
    name: "seat",
    type: "list",
    items: { type: "string" },
  });
});

test("an illegal or repeated name is found at any depth", () => {
  const guests = (fields) => [{ name: "guests", type: "list", items: { type: "object", fields } }];
  expect(firstIllegalName(guests([{ name: "guests" }]), "p")).toBeUndefined();
  expect(firstIllegalName(guests([{ name: "a" }, { name: "a" }]), "p")).toBe("p.0.items.fields.1.name");
  expect(firstIllegalName([null], "p")).toBe("p.0.name");
});

test("a raw schema has parameters too", () => {
  const schema = { properties: { id: { type: "integer" }, note: true }, required: ["id"] };
  expect(parametersOf({ schema })).toEqual([
    { name: "id", type: "integer", required: true },
    { name: "note", required: false },
  ]);
});

test("a list's item type may be a bare name", () => {
  expect(describeType({ type: "list", items: "date" })).toBe("List of date");
});
