import { useReactFlow } from "@xyflow/react";
import { useMemo } from "react";
import { isJsonObject } from "../api/json";
import type { StepType } from "../api/types";
import { fragmentOf } from "../document/clipboard";
import { addSteps, disconnect, moveSteps, together } from "../document/commands";
import { exitsOf, targetsOf } from "../document/exits";
import { arrange, withLayout } from "../document/layout";
import { rightOf } from "../document/placement";
import { reveal, run, select, useEditor } from "../document/store";
import type { ExitRef, Fragment, Point } from "../document/types";
import { confirmDelete } from "../inspector/confirmDelete";
import { notifyError } from "../shell/notify";
import { focusCanvas } from "./gestures";
import { exitAt } from "./graph";
import { useView } from "./useView";

/** The first free exit of the one selected step. */
function selectedExit(): ExitRef | undefined {
  const { document, types, selected } = useEditor.getState();
  const [step] = selected;
  if (step === undefined || selected.length > 1) return undefined;
  const targets = targetsOf(document, step, types);
  const free = exitsOf(document, step, types).find((exit) => !targets.has(exit.name));
  return free && { step, exit: free.name };
}

/** What the palette, the menus, the toolbars and the keyboard can all do. */
export function useActions() {
  const view = useView();
  const flow = useReactFlow();

  return useMemo(() => {
    function add(fragment: Fragment, at: Point, name: string, from?: ExitRef): string[] {
      run({ ...addSteps(fragment, at, from), name });
      const added = useEditor.getState().selected;
      select(added);
      view.bringIntoView(added);
      focusCanvas();
      return added;
    }

    return {
      /** With no place given, the step follows the selected one, or else goes in the middle of the view. */
      addStep(type: StepType, at?: Point, from = at ? undefined : selectedExit()) {
        const place = at ?? (from ? rightOf(useEditor.getState().document, from.step) : view.cardAt());
        const [first, ...others] = add(type.blueprint as Fragment, place, `add ${type.label}`, from);
        const hasSettings = isJsonObject(type.schema.properties) && Object.keys(type.schema.properties).length > 0;
        if (first && others.length === 0 && hasSettings) reveal(first);
      },

      async paste(fragment: Fragment, at: Point, name = "paste") {
        const placed = await withLayout(fragment, useEditor.getState().types);
        add(fragmentOf(placed, Object.keys(placed.steps)), at, name);
      },

      duplicate() {
        const { document, selected } = useEditor.getState();
        const fragment = fragmentOf(document, selected);
        const [at] = Object.values(fragment.layout ?? {});
        if (at) add(fragment, at, "duplicate");
      },

      deleteSelection() {
        const { selected, readOnly } = useEditor.getState();
        if (readOnly) return;
        const edges = flow.getEdges().filter((edge) => edge.selected);
        focusCanvas();
        if (selected.length > 0) confirmDelete(selected);
        else
          run(
            together(
              "remove connection",
              edges.map((edge) => disconnect(exitAt(edge.source, edge.sourceHandle))),
            ),
          );
      },

      selectAll: () => select(Object.keys(useEditor.getState().document.steps)),

      async tidy() {
        const { document, types } = useEditor.getState();
        try {
          run({ ...moveSteps(await arrange(document, types)), name: "tidy up" });
          view.fit();
        } catch (error) {
          notifyError("The flow could not be tidied up", error as Error);
        }
      },
    };
  }, [flow, view]);
}
