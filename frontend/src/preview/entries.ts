import type { Json } from "../api/json";
import type { StoredFile } from "../api/types";
import type { TraceEvent } from "./protocol";

export type Place = { step: string | null; flow: string | null };
type Outcome = { value: Json; failed: boolean; milliseconds: number };

type MessageEntry = { kind: "message"; role: "user" | "assistant"; text: string; files?: StoredFile[] };
/** A function call, or with `name: null` what a step asked of another system. It has no outcome while it runs. */
export type CallEntry = { kind: "call"; name: string | null; input: Json; outcome?: Outcome };
type NoteEntry = { kind: "log"; level: string; text: string } | { kind: "failure"; text: string };
export type Entry = { key: string; place: Place } & (MessageEntry | CallEntry | NoteEntry | { kind: "stopped" });

/** The events that an author wants to read, with each call and its result joined into one entry. */
export function entriesOf(events: TraceEvent[]): Entry[] {
  const entries: Entry[] = [];
  // Models reuse call ids from turn to turn, so a result belongs to the call that is still open.
  const open = new Map<string, { entry: CallEntry; at: string }>();

  function requestJustMadeBy({ step, flow }: Place): CallEntry | undefined {
    const last = entries.at(-1);
    const isRequest = last?.kind === "call" && last.name === null;
    return isRequest && last.place.step === step && last.place.flow === flow ? last : undefined;
  }

  for (const event of events) {
    const common = { key: String(event.seq), place: { step: event.step, flow: event.flow } };
    const begin = (id: string, name: string | null, input: Json) => {
      const entry = { ...common, kind: "call" as const, name, input };
      entries.push(entry);
      open.set(id, { entry, at: event.at });
    };
    const finish = (id: string, value: Json, failed: boolean) => {
      const call = open.get(id);
      if (call) call.entry.outcome = { value, failed, milliseconds: Date.parse(event.at) - Date.parse(call.at) };
      open.delete(id);
    };

    switch (event.type) {
      case "message":
        entries.push({ ...common, kind: "message", role: event.role, text: event.text, files: event.files });
        break;
      case "function_called":
        begin(`call ${event.call}`, event.name, event.arguments);
        break;
      case "function_returned":
        finish(`call ${event.call}`, event.result, event.failed);
        break;
      case "effect_started":
        if (event.kind !== "model") begin(`effect ${event.id}`, null, event.request);
        // An agent's Code Extension runs before every model call. Its rows would bury the conversation.
        else if (requestJustMadeBy(event)?.outcome?.failed === false) entries.pop();
        break;
      case "effect_finished":
        finish(`effect ${event.id}`, event.error ?? event.result ?? null, Boolean(event.error));
        break;
      case "log":
        entries.push({ ...common, kind: "log", level: event.level, text: event.text });
        break;
      case "step_failed":
      case "failed": {
        // A request that was answered, but with a refusal, must not keep its tick.
        const outcome = requestJustMadeBy(event)?.outcome;
        if (outcome) outcome.failed = true;
        const last = entries.at(-1);
        const isRepeat = event.type === "failed" && last?.kind === "failure" && last.text === event.message;
        if (!isRepeat) entries.push({ ...common, kind: "failure", text: event.message });
        break;
      }
      case "stopped":
        for (const id of open.keys()) if (id.startsWith("effect")) finish(id, "Stopped before it finished.", true);
        entries.push({ ...common, kind: "stopped" });
        break;
    }
  }
  return entries;
}

/** The quick replies on offer: those of the last message, until the user has spoken. */
export function quickRepliesOf(events: TraceEvent[]): string[] {
  const last = events.findLast((event) => event.type === "message");
  return [...new Set(last?.quick_replies)];
}
