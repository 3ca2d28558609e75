import { expect, test } from "vitest";
import { parseLiteral, parseNumber } from "./literals";

test.each([
  ["0", 0],
  [" -3 ", -3],
  ["1.", 1],
  [".5", 0.5],
  ["9007199254740993123", 9007199254740993123n],
  ["", undefined],
  ["0x10", undefined],
  ["1e999", undefined],
  ["two", undefined],
])("the number in %j", (text, number) => {
  expect(parseNumber(text)).toBe(number);
});

test.each([
  ["0", 0],
  ["false", false],
  ["1.5", 1.5],
  ["9007199254740993123", 9007199254740993123n],
])("%j is typed as a value", (text, value) => {
  expect(parseLiteral(text)).toBe(value);
});

test.each(["007", "1.10", "1e3", " 1", "True", "{{ 1 }}", ""])("%j stays text", (text) => {
  expect(parseLiteral(text)).toBe(text);
});
