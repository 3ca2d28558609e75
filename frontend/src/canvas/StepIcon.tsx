import {
  IconArrowBackUp,
  IconArrowForwardUp,
  IconBolt,
  IconBox,
  IconClock,
  IconCode,
  IconDatabase,
  IconFileText,
  IconFlag,
  IconFunction,
  IconGitBranch,
  IconHelpCircle,
  IconMail,
  IconMessage,
  IconMessages,
  IconNotes,
  IconPlayerPlay,
  IconPlug,
  IconRepeat,
  IconRobot,
  IconRoute,
  IconSearch,
  IconSparkles,
  IconSubtask,
  IconSwitchHorizontal,
  IconTargetArrow,
  IconUserCheck,
  IconVariable,
  IconWorld,
} from "@tabler/icons-react";
import type { StepType } from "../api/types";
import { useEditor } from "../document/store";
import classes from "./StepIcon.module.css";

const ICONS = new Map(
  Object.entries({
    "arrow-back-up": IconArrowBackUp,
    "arrow-forward-up": IconArrowForwardUp,
    bolt: IconBolt,
    clock: IconClock,
    code: IconCode,
    database: IconDatabase,
    "file-text": IconFileText,
    flag: IconFlag,
    function: IconFunction,
    "git-branch": IconGitBranch,
    "help-circle": IconHelpCircle,
    mail: IconMail,
    message: IconMessage,
    messages: IconMessages,
    notes: IconNotes,
    "player-play": IconPlayerPlay,
    plug: IconPlug,
    repeat: IconRepeat,
    robot: IconRobot,
    route: IconRoute,
    search: IconSearch,
    sparkles: IconSparkles,
    subtask: IconSubtask,
    "switch-horizontal": IconSwitchHorizontal,
    "target-arrow": IconTargetArrow,
    "user-check": IconUserCheck,
    variable: IconVariable,
    world: IconWorld,
  }),
);

const TINTS = new Map(
  Object.entries({ AI: "violet", Conversation: "blue", Logic: "orange", Systems: "teal", Flows: "pink" }),
);

/** The colour of the type's palette section. */
export const tintOf = (type: StepType | undefined) =>
  `var(--mantine-color-${TINTS.get(type?.section ?? "") ?? "gray"}-6)`;

export function StepIcon({ type }: { type: string }) {
  const stepType = useEditor((state) => state.types.get(type));
  const Icon = ICONS.get(stepType?.icon ?? "") ?? IconBox;
  return (
    <span className={classes.icon} style={{ color: tintOf(stepType) }}>
      <Icon size={16} aria-hidden />
    </span>
  );
}
