import "@xyflow/react/base.css";
import {
  Background,
  MiniMap,
  type NodeMouseHandler,
  ReactFlow,
  type ReactFlowProps,
  SelectionMode,
} from "@xyflow/react";
import { type MouseEvent, memo, useCallback, useEffect } from "react";
import { closeInspector, reveal, useEditor } from "../document/store";
import classes from "./Canvas.module.css";
import { Connection } from "./Connection";
import { EmptyCanvas } from "./EmptyCanvas";
import { CANVAS_ID, pointerOf, useGestures } from "./gestures";
import type { ExitEdge, StepNode } from "./graph";
import { StepCard } from "./StepCard";
import { tintOf } from "./StepIcon";
import { StepMenu } from "./StepMenu";
import { SelectionToolbar, ViewToolbar } from "./Toolbars";
import { useConnecting } from "./useConnecting";
import { useGraph } from "./useGraph";
import { usePaletteDrop } from "./usePaletteDrop";
import { useShortcuts } from "./useShortcuts";
import { MIN_ZOOM, useView } from "./useView";

const openSettings: NodeMouseHandler<StepNode> = ({ target, shiftKey, ctrlKey, metaKey }, { id }) => {
  const onControl = target instanceof Element && target.closest("button, .react-flow__handle");
  if (!onControl && !shiftKey && !ctrlKey && !metaKey) reveal(id);
};

// Constant, since a new value for any of these redraws every card.
const OPTIONS = {
  nodeTypes: { step: StepCard },
  edgeTypes: { exit: Connection },
  onNodeClick: openSettings,
  onPaneClick: closeInspector,
  minZoom: MIN_ZOOM,
  maxZoom: 1.5,
  panOnScroll: true,
  panOnScrollSpeed: 1,
  zoomOnDoubleClick: false,
  snapToGrid: true,
  snapGrid: [10, 10],
  selectionMode: SelectionMode.Partial,
  multiSelectionKeyCode: ["Shift", "Control", "Meta"],
  deleteKeyCode: null,
  panActivationKeyCode: null,
  connectOnClick: false,
  nodeDragThreshold: 3,
  connectionDragThreshold: 4,
  attributionPosition: "top-right",
} satisfies ReactFlowProps<StepNode, ExitEdge>;

const minimapColor = (node: StepNode) => tintOf(useEditor.getState().types.get(node.data.type));

const Overlays = memo(({ empty }: { empty: boolean }) => (
  <>
    <Background gap={20} size={1.5} />
    <SelectionToolbar />
    <ViewToolbar />
    {!empty && (
      <MiniMap
        className={classes.minimap}
        style={{ width: 160, height: 100 }}
        nodeColor={minimapColor}
        nodeBorderRadius={12}
        ariaLabel="Minimap"
        pannable
        zoomable
      />
    )}
  </>
));

export const Canvas = memo(function Canvas() {
  const graph = useGraph();
  const view = useView();
  const menu = useGestures((gestures) => gestures.menu);
  const inspected = useEditor((state) => state.inspected);
  const readOnly = useEditor((state) => state.readOnly);
  const empty = graph.nodes.length === 0;
  useShortcuts();

  useEffect(() => {
    if (inspected?.step && !useGestures.getState().dragging) view.bringIntoView([inspected.step]);
  }, [inspected, view]);
  useEffect(() => () => useGestures.setState(useGestures.getInitialState()), []);

  const offerSteps = useCallback(
    (event: MouseEvent | globalThis.MouseEvent) => {
      event.preventDefault();
      useGestures.setState({ menu: { screen: pointerOf(event), at: view.toFlow(pointerOf(event)) } });
    },
    [view],
  );

  return (
    <main id={CANVAS_ID} className={classes.canvas} tabIndex={-1} {...usePaletteDrop()}>
      <ReactFlow
        aria-label="Canvas"
        {...OPTIONS}
        {...graph}
        {...useConnecting()}
        onInit={view.showOverview}
        nodesDraggable={!readOnly}
        onPaneContextMenu={readOnly ? undefined : offerSteps}
      >
        <Overlays empty={empty} />
      </ReactFlow>
      {empty && !readOnly && <EmptyCanvas />}
      {menu && <StepMenu {...menu} />}
    </main>
  );
});
