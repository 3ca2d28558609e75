import { CloseButton } from "@mantine/core";
import { IconSettings } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { StepIcon } from "../canvas/StepIcon";
import { setLabel } from "../document/commands";
import { stepOf, titleOf } from "../document/read";
import { closeInspector, run, useEditor } from "../document/store";
import { asText } from "../forms/schema";
import { FlowSettings } from "./FlowSettings";
import classes from "./inspector.module.css";
import { StepSettings } from "./StepSettings";

/** The settings of the step that is being inspected, or of the flow itself. */
export function Inspector() {
  const id = useEditor((state) => state.inspected?.step ?? null);
  const step = useEditor((state) => stepOf(state.document, id));
  const types = useEditor((state) => state.types);

  if (id === null || !step) {
    return (
      <Panel icon={<IconSettings size={20} stroke={1.6} />} title={<h2 className={classes.title}>Flow settings</h2>}>
        <FlowSettings />
      </Panel>
    );
  }
  const title = (
    <input
      className={classes.title}
      aria-label="Step title"
      title="Rename this step"
      maxLength={100}
      placeholder={titleOf({ ...step, label: undefined }, types)}
      value={asText(step.label)}
      onChange={(event) => run(setLabel(id, event.currentTarget.value))}
    />
  );
  return (
    <Panel key={id} icon={<StepIcon type={step.type} />} title={title}>
      <StepSettings id={id} step={step} />
    </Panel>
  );
}

function Panel({ icon, title, children }: { icon: ReactNode; title: ReactNode; children: ReactNode }) {
  return (
    <section className={classes.panel} aria-label="Settings">
      <header className={classes.header}>
        {icon}
        {title}
        <CloseButton aria-label="Close settings" onClick={closeInspector} />
      </header>
      <div className={classes.body}>{children}</div>
    </section>
  );
}
