import { replaceEqualDeep } from "@tanstack/react-query";
import type { Edge, Node } from "@xyflow/react";
import { positionOf } from "../document/read";
import type { EditorState } from "../document/store";
import type { ExitRef } from "../document/types";
import { type Card, cardsOf } from "./cards";

export type StepNode = Node<Card, "step">;
export type ExitEdge = Edge<{ fault?: string }, "exit">;
export type Graph = { nodes: StepNode[]; edges: ExitEdge[] };

// React Flow puts these ids into CSS selectors, and an exit's name can hold any character.
export const handleId = (exit: string) => `exit-${encodeURIComponent(exit.replace(/\p{Surrogate}/gu, "?"))}`;
const edgeId = ({ step, exit }: ExitRef) => `${handleId(step)}/${handleId(exit)}`;
export const exitAt = (step: string, handle: string | null | undefined): ExitRef => ({
  step,
  exit: decodeURIComponent(handle?.slice("exit-".length) ?? ""),
});

/** Reuses each element, and the list itself, that did not change: React Flow redraws by identity. */
function reuse<Element extends { id: string }>(before: Element[], fresh: Element[]): Element[] {
  const known = new Map(before.map((element) => [element.id, element]));
  const after = fresh.map((element) => {
    const old = known.get(element.id);
    // What React Flow itself noted, such as a card's size or that an edge is selected, carries over.
    return old ? replaceEqualDeep(old, { ...old, ...element }) : element;
  });
  return after.length === before.length && after.every((element, index) => element === before[index]) ? before : after;
}

type Source = Pick<EditorState, "document" | "types" | "problems" | "selected">;

export function deriveGraph({ document, types, problems, selected }: Source, before?: Graph): Graph {
  const cards = cardsOf(document, types, problems);
  const selection = new Set(selected);
  const dragged = new Map(before?.nodes.filter((node) => node.dragging).map((node) => [node.id, node.position]));

  const nodes = [...cards].map(([id, card]): StepNode => {
    const [x, y] = positionOf(document, id) ?? [0, 0];
    const position = dragged.get(id) ?? { x, y };
    return { id, type: "step", position, data: card, selected: selection.has(id), ariaLabel: card.title };
  });
  const edges = [...cards].flatMap(([id, card]) =>
    card.exits.flatMap(({ name, label, target, fault }): ExitEdge[] => {
      if (target === undefined) return [];
      const ariaLabel = `${card.title}, ${label}, leads to ${cards.get(target)?.title}`;
      const ends = { source: id, sourceHandle: handleId(name), target };
      return [{ id: edgeId({ step: id, exit: name }), type: "exit", ...ends, data: { fault }, ariaLabel }];
    }),
  );

  const graph = { nodes: reuse(before?.nodes ?? [], nodes), edges: reuse(before?.edges ?? [], edges) };
  return before && graph.nodes === before.nodes && graph.edges === before.edges ? before : graph;
}
