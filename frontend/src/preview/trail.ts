import { create } from "zustand";

/** Where the preview's conversation has been in the open flow. The canvas lights it up. */
export type Trail = {
  /** The steps passed in the latest turn. */
  steps: ReadonlySet<string>;
  /** The exits taken in the latest turn, each as `exitKey(step, exit)`. */
  exits: ReadonlySet<string>;
  /** The step that is running or waiting; null when no conversation is under way. */
  current: string | null;
  /** Why a step failed, by step id. */
  failures: ReadonlyMap<string, string>;
};

export const exitKey = (step: string, exit: string) => `${step}:${exit}`;

export const NO_TRAIL: Trail = { steps: new Set(), exits: new Set(), current: null, failures: new Map() };

/** Select the one answer that you need, as in `useTrail((trail) => trail.steps.has(id))`. */
export const useTrail = create<Trail>(() => NO_TRAIL);
