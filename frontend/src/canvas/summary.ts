import { isJsonObject, type Json, type JsonObject, stringifyJson } from "../api/json";
import type { StepType } from "../api/types";
import { namesOf } from "../document/read";
import type { Step } from "../document/types";

const LONGEST = 240;

function inline(value: Json | undefined): string {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) return value.map(inline).filter(Boolean).join(", ");
  if (isJsonObject(value)) return typeof value.name === "string" ? value.name : stringifyJson(value);
  return String(value);
}

function describe(value: Json | undefined): string {
  if (Array.isArray(value)) return inline(value.map((item) => (isJsonObject(item) ? (item.name ?? null) : item)));
  if (!isJsonObject(value)) return inline(value);
  return Object.entries(value)
    .map(([name, item]) => `${name} = ${inline(item)}`)
    .join("\n");
}

/** The type's summary pattern with the step's settings put in. Empty while none of them has a value. */
export function summaryOf(step: Step, type: StepType, titleOfStep: (id: Json | undefined) => string): string {
  const properties = isJsonObject(type.schema.properties) ? type.schema.properties : {};
  const values: string[] = [];
  const text = type.summary.replace(/\{(\w+)\}/g, (_, name: string) => {
    const schema = isJsonObject(properties[name]) ? properties[name] : {};
    const value = schema["x-widget"] === "step" ? titleOfStep(step[name]) : describe(step[name] ?? schema.default);
    values.push(value);
    return value;
  });
  if (values.length > 0 && !values.some(Boolean)) return "";
  return text
    .trim()
    .slice(0, LONGEST)
    .replace(/\n\s*\n/g, "\n");
}

/** As in `book_table(date, people, notes?)`. */
export function signatureOf({ name, parameters, schema }: JsonObject): string {
  const listed = Array.isArray(parameters) ? parameters.filter(isJsonObject) : [];
  let names = namesOf(listed).map((parameter, index) => parameter + (listed[index]?.required ? "" : "?"));
  if (isJsonObject(schema) && isJsonObject(schema.properties)) {
    const required = Array.isArray(schema.required) ? schema.required : [];
    names = Object.keys(schema.properties).map((parameter) => parameter + (required.includes(parameter) ? "" : "?"));
  }
  return `${inline(name)}(${names.join(", ")})`;
}
