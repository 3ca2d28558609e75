import { IconArrowDownRight, IconChevronsLeft, IconChevronsRight } from "@tabler/icons-react";
import { counted } from "../shell/format";
import type { Card } from "./cards";
import { toggleFolds } from "./folding";
import classes from "./StepCard.module.css";
import { openSubflow } from "./subflows";

/** Leads to the steps behind a card: those of its fold, or of its subflow. */
export function CardTab({ id, card: { folded, canFold, hasSubflow, title } }: { id: string; card: Card }) {
  if (hasSubflow) {
    return (
      <button type="button" className={classes.tab} aria-label={`Open ${title}`} onClick={() => openSubflow(id)}>
        Open <IconArrowDownRight size={12} aria-hidden />
      </button>
    );
  }
  if (!canFold && folded.length === 0) return null;
  const isOpen = folded.length === 0;
  const [text, Icon] = isOpen ? ["Fold", IconChevronsLeft] : [counted(folded.length, "more step"), IconChevronsRight];
  return (
    <button
      type="button"
      className={classes.tab}
      aria-label={isOpen ? `Fold ${title}` : `Unfold ${text} of ${title}`}
      aria-expanded={isOpen}
      onClick={() => toggleFolds([id])}
    >
      {text} <Icon size={12} aria-hidden />
    </button>
  );
}
