import { IconPlus, IconX } from "@tabler/icons-react";
import { Handle, Position } from "@xyflow/react";
import { disconnect } from "../document/commands";
import { run } from "../document/store";
import type { CardExit } from "./cards";
import classes from "./Exits.module.css";
import { openMenuAt } from "./gestures";
import { handleId } from "./graph";

type Props = { step: string; exit: CardExit };

/** The dot that connections are dragged from. While the exit is free, it is also a button that adds a step. */
export function ExitHandle({ step, exit, name }: Props & { name: string }) {
  return (
    <Handle type="source" position={Position.Right} id={handleId(exit.name)} className={classes.handle}>
      {exit.target === undefined && (
        <button
          type="button"
          className={classes.add}
          aria-label={`Add a step after ${name}`}
          title="Click to add a step, or drag to connect"
          onClick={(event) => openMenuAt(event.currentTarget, { step, exit: exit.name })}
        >
          <IconPlus size={12} stroke={2.5} aria-hidden />
        </button>
      )}
    </Handle>
  );
}

export function ExitRow({ step, exit, title }: Props & { title: string }) {
  return (
    <div className={classes.row} data-faulty={exit.fault && true} title={exit.fault}>
      {exit.fault && (
        <button
          type="button"
          className={classes.remove}
          aria-label={`Remove the connection from ${exit.label}`}
          onClick={() => run(disconnect({ step, exit: exit.name }))}
        >
          <IconX size={12} aria-hidden /> Remove
        </button>
      )}
      <span className={classes.label}>{exit.label}</span>
      <ExitHandle step={step} exit={exit} name={`${title}, ${exit.label}`} />
    </div>
  );
}
