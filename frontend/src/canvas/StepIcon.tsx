import type { StepType } from "../api/types";
import { useEditor } from "../document/store";
import classes from "./StepIcon.module.css";
import { spriteOf } from "./sprites";

const TINTS = new Map(
  Object.entries({ AI: "violet", Conversation: "blue", Logic: "orange", Data: "cyan", Systems: "teal", Flows: "pink" }),
);

/** The colour of the type's palette section. */
export const tintOf = (type: StepType | undefined) =>
  `var(--mantine-color-${TINTS.get(type?.section ?? "") ?? "gray"}-6)`;

export function StepIcon({ type }: { type: string }) {
  const stepType = useEditor((state) => state.types.get(type));
  const icon = stepType?.icon || "box";
  return (
    <span className={classes.icon} style={{ color: tintOf(stepType) }}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <use href={`/static/${spriteOf(icon, import.meta.env.OWN_ICONS)}#${icon}`} />
      </svg>
    </span>
  );
}
