import { Text } from "@mantine/core";
import type { JsonObject } from "../api/json";
import { setSettings } from "../document/commands";
import { settingsOf, titleOf } from "../document/read";
import { run, useEditor } from "../document/store";
import type { Step } from "../document/types";
import type { FieldProps } from "../forms/context";
import { Prose } from "../forms/Frame";
import { SchemaForm } from "../forms/SchemaForm";
import { asObject, type Schema } from "../forms/schema";
import { ReferenceSelect } from "../forms/widgets/references";
import { BranchDetails, HandlerDetails } from "./functions/details";
import { FunctionsField } from "./functions/FunctionList";
import { PromptPreview } from "./PromptPreview";

const WIDGETS = { functions: FunctionsField, step: StepField };

export function StepSettings({ id, step }: { id: string; step: Step }) {
  const type = useEditor((state) => state.types.get(step.type));
  const { problems, names, stepNames, inspected } = useEditor();
  const settings = settingsOf(step) as JsonObject;
  const schema = withStrays((type?.schema ?? {}) as Schema, settings);

  return (
    <>
      <Text size="sm" c="dimmed">
        <Prose
          text={type?.description ?? "This server has no such type of step. Its settings are kept as they came."}
        />
      </Text>
      <SchemaForm
        schema={schema}
        value={settings}
        onChange={(changed) => run(setSettings(id, changed))}
        problems={problems.filter((problem) => problem.step === id)}
        names={[...new Set([...(Object.hasOwn(stepNames, id) ? (stepNames[id] ?? []) : []), ...names])]}
        reveal={inspected}
        widgets={WIDGETS}
        below={{ code_extension: <PromptPreview agent={id} /> }}
      />
      {step.type === "function_handler" && <HandlerDetails id={id} />}
      {step.type === "functions_call" && <BranchDetails id={id} />}
    </>
  );
}

/** An imported step may have settings that its type lacks. They get a field too, or they could never be removed. */
function withStrays(schema: Schema, settings: JsonObject): Schema {
  const strays = Object.keys(settings).filter((name) => !Object.hasOwn(asObject(schema.properties), name));
  const field = (name: string) => [name, { title: name, description: "Empty this to remove it.", "x-widget": "json" }];
  return { ...schema, properties: { ...schema.properties, ...Object.fromEntries(strays.map(field)) } };
}

function StepField(field: FieldProps) {
  const { document, types } = useEditor();
  const kind = field.schema["x-kind"];
  const steps = Object.entries(document.steps).filter(([, step]) => !kind || step.type === kind);
  const titles = steps.map(([, step]) => titleOf(step, types));
  const options = steps.map(([id, step]) => {
    const title = titleOf(step, types);
    return { value: id, label: titles.indexOf(title) === titles.lastIndexOf(title) ? title : `${title} (${id})` };
  });
  return <ReferenceSelect field={field} options={options} placeholder="Choose a step" />;
}
