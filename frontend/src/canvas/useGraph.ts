import { type OnEdgesChange, type OnNodeDrag, type OnNodesChange, useReactFlow } from "@xyflow/react";
import { useEffect, useMemo, useState } from "react";
import { insertStep, moveSteps } from "../document/commands";
import { run, select, useEditor } from "../document/store";
import type { Point } from "../document/types";
import { idAt, pointerOf, useGestures } from "./gestures";
import { deriveGraph, type ExitEdge, exitAt, type StepNode } from "./graph";

/** React Flow's nodes and edges. They follow the document, but for a drag, which reaches it as one command at its end. */
export function useGraph() {
  const [graph, setGraph] = useState(() => deriveGraph(useEditor.getState()));
  const flow = useReactFlow<StepNode, ExitEdge>();

  useEffect(() => useEditor.subscribe((state) => setGraph((before) => deriveGraph(state, before))), []);

  const handlers = useMemo(() => {
    const onNodesChange: OnNodesChange<StepNode> = (changes) => {
      setGraph((before) => ({ ...before, nodes: changes.applyTo(before.nodes) }));

      const toggled = changes.getByType("select");
      const selection = new Set(useEditor.getState().selected);
      for (const { id, selected } of toggled) selection[selected ? "add" : "delete"](id);
      if (toggled.length > 0) select([...selection]);

      const moves = changes.getByType("position").filter((change) => !change.dragging);
      drop(moves.flatMap(({ id, position }) => (position ? [[id, [position.x, position.y]]] : [])));
    };

    function drop(moves: [string, Point][]) {
      const { dropEdge, dragging } = useGestures.getState();
      const edge = dropEdge === null ? undefined : flow.getEdge(dropEdge);
      if (!moves[0]) return;
      if (edge) run(insertStep(...moves[0], exitAt(edge.source, edge.sourceHandle)));
      else run(moveSteps(Object.fromEntries(moves), dragging ? undefined : "arrow keys"));
    }

    const onEdgesChange: OnEdgesChange<ExitEdge> = (changes) =>
      setGraph((before) => ({ ...before, edges: changes.applyTo(before.edges) }));

    const onNodeDrag: OnNodeDrag<StepNode> = (event, { id, position, measured }, nodes) => {
      if (nodes.length > 1 || flow.getEdges().some((edge) => edge.source === id || edge.target === id)) return;
      const centre = { x: position.x + (measured?.width ?? 0) / 2, y: position.y + (measured?.height ?? 0) / 2 };
      const dropEdge = idAt("edge", pointerOf(event)) ?? idAt("edge", flow.flowToScreenPosition(centre));
      if (dropEdge !== useGestures.getState().dropEdge) useGestures.setState({ dropEdge });
    };

    return {
      onNodesChange,
      onEdgesChange,
      onNodeDrag,
      onNodeDragStart: () => useGestures.setState({ dragging: true }),
      onNodeDragStop: () => useGestures.setState({ dragging: false, dropEdge: null }),
    };
  }, [flow]);

  return { ...graph, ...handlers };
}
