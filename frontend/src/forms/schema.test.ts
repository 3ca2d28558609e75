import { expect, test } from "vitest";
import { ownProblems, problemsRelativeTo } from "./problems";
import { propertiesOf, resolve, widgetOf, withKey } from "./schema";

test("an optional reference resolves to its definition, under the property's own hints", () => {
  const root = { $defs: { Auth: { type: "object", description: "A class", properties: {} } } };
  const property = { anyOf: [{ $ref: "#/$defs/Auth" }, { type: "null" }], description: "How to sign in" };
  expect(resolve(property, root)).toEqual({ type: "object", description: "How to sign in", properties: {} });
});

test.each([[{ $ref: "#" }], [{ $ref: "#/nowhere/at/all" }], [{ $ref: 3 }], [{ anyOf: "x" }], [true], [null]])(
  "the broken schema %j still gets a widget",
  (schema) => {
    expect(widgetOf(resolve(schema, schema))).toBe("value");
  },
);

test.each([
  [{ type: "string" }, "string"],
  [{ type: "string", format: "date-time" }, "date"],
  [{ type: ["integer", "null"] }, "number"],
  [{ type: "integer", enum: [0, 1] }, "choice"],
  [{ anyOf: [{ const: "a" }, { const: "b" }] }, "choice"],
  [{ type: "boolean", default: false }, "switch"],
  [{ type: "boolean" }, "choice"],
  [{ type: "array" }, "list"],
  [{ type: "object", properties: { a: {} } }, "object"],
  [{ type: "object", properties: {}, additionalProperties: true }, "key-value"],
  [{ type: ["string", "number"] }, "value"],
  [{ anyOf: [{ type: "string", "x-widget": "code" }, { type: "null" }] }, "code"],
])("%j is edited with the %s widget", (schema, widget) => {
  expect(widgetOf(resolve(schema, {}))).toBe(widget);
});

test("a conditional property follows the other one's value, or its default", () => {
  const schema = {
    properties: { method: { default: "GET" }, json_body: { "x-shown-when": { method: ["POST"] } } },
    required: ["method"],
  };
  expect(propertiesOf(schema, schema, {})).toMatchObject([
    { label: "Method", required: true, applies: true },
    { label: "Json body", required: false, applies: false },
  ]);
  expect(propertiesOf(schema, schema, { method: "POST" })[1].applies).toBe(true);
});

test("0 and false are stored in their key's place, and only undefined removes it", () => {
  expect(Object.entries(withKey({ a: 1, b: 2 }, "a", 0))).toEqual([
    ["a", 0],
    ["b", 2],
  ]);
  expect(withKey({}, "a", false)).toEqual({ a: false });
  expect(withKey({ a: 1 }, "a", undefined)).toStrictEqual({});
});

test("a problem is shown by the deepest field that is drawn", () => {
  const problems = ["cases", "cases.1.when", "cases.10.when", "cases_too", null].map((field) => ({ field }));
  expect(ownProblems(problems, "cases", [0, 1])).toEqual([{ field: "cases" }, { field: "cases.10.when" }]);
  expect(ownProblems(problems, "", ["cases"])).toEqual([{ field: "cases_too" }, { field: null }]);
  expect(problemsRelativeTo(problems, "cases.1")).toEqual([{ field: "when" }]);
});
