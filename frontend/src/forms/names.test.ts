import { expect, test } from "vitest";
import { checkName, FUNCTION_NAME, VARIABLE_NAME } from "./names";

test.each(["book_table", "_x", "get-menu", "A1", "a".repeat(64)])("%s can name a function", (name) => {
  expect(checkName(name, FUNCTION_NAME)).toBeNull();
});

test.each([
  ["Book table", /spaces/, "book_table"],
  ["réserver", /letters a to z/, "reserver"],
  ["2nd visit!", /spaces/, "_2nd_visit"],
  ["-x", /start with a letter/, "x"],
  ["a".repeat(65), /at most 64 characters; this has 65/, "a".repeat(64)],
  ["goal_achieved", /reserved/, "goal_achieved_2"],
  ["Switch intent", /spaces/, "switch_intent_2"],
  ["予約", /letters a to z/, undefined],
  ["", /Enter a name/, undefined],
])("%s is refused, with the nearest legal name", (name, message, suggestion) => {
  expect(checkName(name, FUNCTION_NAME)).toEqual({ message: expect.stringMatching(message), suggestion });
});

test("the name offered for a duplicate is free, and fits", () => {
  expect(checkName("book", FUNCTION_NAME, ["book", "book_2"])?.suggestion).toBe("book_3");
  const longest = "a".repeat(64);
  expect(checkName(longest, FUNCTION_NAME, [longest])?.suggestion).toBe(`${"a".repeat(62)}_2`);
});

test("a variable cannot have a dash, which a template would read as a minus", () => {
  expect(checkName("party-size", VARIABLE_NAME)?.suggestion).toBe("party_size");
});
