import { produce } from "immer";
import type { JsonObject } from "../api/json";
import { checkName, FUNCTION_NAME, VARIABLE_NAME } from "../forms/names";
import { asText } from "../forms/schema";
import { addSteps, place, setTarget, snapshot } from "./commands";
import { exitsOf, targetsOf } from "./exits";
import { rewriteNext } from "./fragments";
import { functionsOf, saveFunction } from "./functions";
import { addStep, handlersOf, openRow } from "./handlers";
import { boxesOf, COLUMN, freeSpot, rightOf } from "./placement";
import { asDocument, namesOf, positionOf, stepOf } from "./read";
import type { Command, FlowDocument, Fragment, Point, Step, StepTypes } from "./types";

/** Steps that the server hands over, with no places. */
export interface Drawn {
  start: string;
  steps: Record<string, Step>;
}

/** A function with the steps of its handler. A ready function may also add to what the Agent does first, and is told. */
export interface DrawnFunction extends Drawn {
  function: JsonObject;
  before?: Step | null;
  instructions?: string;
}

/** In a row from the start, with each further branch below it. */
export function laidOut({ start, steps }: Drawn, types: StepTypes): Required<Fragment> {
  const placed: Required<Fragment> = { steps: {}, layout: {} };
  function visit(id: string, at: Point) {
    const step = stepOf({ steps }, id);
    if (!step || stepOf(placed, id)) return;
    placed.layout[id] = freeSpot(placed, types, at);
    placed.steps[id] = step;
    for (const target of targetsOf({ steps }, id, types).values()) visit(target, rightOf(placed, id));
  }
  for (const id of [start, ...Object.keys(steps)]) visit(id, [0, 0]);
  return placed;
}

/** Puts a step ahead of the Agent, on every way to it. */
function addBefore(flow: FlowDocument, types: StepTypes, agent: string, step: Step): void {
  const before = snapshot(flow);
  const [x, y] = positionOf(before, agent) ?? [0, 0];
  for (const id of Object.keys(before.steps)) {
    const point = positionOf(before, id);
    if (point && point[0] < x) place(flow, { [id]: [point[0] - COLUMN, point[1]] });
  }
  const added = addStep(flow, types, step.type, step, [x - COLUMN, y]);
  for (const other of Object.values(flow.steps)) rewriteNext(other, (target) => (target === agent ? added : target));
  setTarget(flow, types, { step: added, exit: exitsOf(snapshot(flow), added, types)[0]?.name ?? "out" }, agent);
  if (flow.start === agent) flow.start = added;
}

/** With names for the function, and for the variable of its `before` step, that the flow does not use yet. */
function renamed(drawn: DrawnFunction, flow: FlowDocument, agent: string): DrawnFunction {
  const [name, variable] = [asText(drawn.function.name), asText(drawn.before?.save_as)];
  const variables = Object.values(flow.steps).map((step) => asText(step.save_as));
  const newName = checkName(name, FUNCTION_NAME, namesOf(functionsOf(flow, agent)))?.suggestion ?? name;
  const newVariable = checkName(variable, VARIABLE_NAME, variables)?.suggestion ?? variable;
  return {
    ...drawn,
    function: { ...drawn.function, name: newName },
    before: drawn.before && { ...drawn.before, ...(variable && { save_as: newVariable }) },
    instructions: drawn.instructions?.replace(/[\w-]+/g, (word) =>
      word === name ? newName : word === variable ? newVariable : word,
    ),
  };
}

function addFunction(flow: FlowDocument, types: StepTypes, agent: string, drawn: DrawnFunction): void {
  const target = { agent, index: functionsOf(flow, agent).length };
  saveFunction(target, drawn.function).apply(flow, types);
  const [handler = "", ...others] = handlersOf(snapshot(flow), types, target);
  const path = laidOut(drawn, types);
  const [x, y] = rightOf(snapshot(flow), handler);
  const height = Math.max(...boxesOf(path, types).map((box) => box.y + box.height));
  openRow(flow, x - 2 * COLUMN, y + 1, y + height, handler);
  const [start] = addSteps(path, [x, y], { step: handler, exit: "out" }).apply(flow, types) ?? [];
  for (const step of others) setTarget(flow, types, { step, exit: "out" }, start);

  if (drawn.before) addBefore(flow, types, agent, { ...drawn.before });
  const step = stepOf(flow, agent);
  const [told, more] = [asText(step?.instructions).trimEnd(), drawn.instructions?.trim() ?? ""];
  if (step && !told.includes(more)) step.instructions = told ? `${told}\n\n${more}` : more;
}

/** Adds functions to an agent, each with its handler and the handler's steps in a row of their own. */
export const addDrawnFunctions = (agent: string, functions: DrawnFunction[]): Command => ({
  name: functions.length === 1 ? "add function" : `add ${functions.length} functions`,
  apply(flow, types) {
    if (!stepOf(flow, agent)) return;
    // A draft is slow to copy once much of it has changed, so each function gets one of its own.
    const added = functions.reduce(
      (before, drawn) =>
        produce(before, (draft: FlowDocument) => addFunction(draft, types, agent, renamed(drawn, before, agent))),
      snapshot(flow),
    );
    Object.assign(flow, added);
  },
});

/** A new flow of one agent, as the palette draws it, with these functions. */
export function flowWith(header: JsonObject, instructions: string, functions: DrawnFunction[], types: StepTypes) {
  const blueprint = types.get("agent")?.blueprint;
  const [agent = ""] = Object.keys(blueprint?.steps ?? {});
  const steps = { ...blueprint?.steps, [agent]: { ...blueprint?.steps[agent], instructions } };
  const empty = asDocument({ format: 1, ...header, start: agent, steps, layout: { ...blueprint?.layout } });
  return produce(empty, (draft: FlowDocument) => void addDrawnFunctions(agent, functions).apply(draft, types));
}
