import type { Json, JsonObject } from "../api/json";
import type { StoredFile } from "../api/types";

/** What travels over a conversation's WebSocket. */

export type TraceEvent = { seq: number; at: string; step: string | null; flow: string | null } & (
  | { type: "step_entered"; via: { step: string; exit: string } | null }
  | {
      type: "message";
      id: string;
      role: "user" | "assistant";
      text: string;
      quick_replies?: string[];
      files?: StoredFile[];
      client_id?: string;
    }
  | { type: "function_called"; call: string; name: string; arguments: Json }
  | { type: "function_returned"; call: string; name: string; result: Json; failed: boolean }
  | { type: "effect_started"; id: string; kind: string; request: Json }
  | { type: "effect_finished"; id: string; kind: string; result?: Json; error?: Json }
  | { type: "variable_set"; name: string; value: Json }
  | { type: "log"; level: string; text: string }
  | { type: "step_failed" | "failed"; kind: string; message: string }
  | { type: "stopped" }
  | { type: "ignored" | "ended"; reason?: string }
);

export type HistoryItem =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; calls: { id: string; name: string; arguments: string }[] }
  | { role: "tool"; call: string; text: string };

export type OfferedFunction = { name: string; description: string; parameters: JsonObject };

export type ModelRequest = {
  id: string;
  step: string;
  system: string;
  messages: HistoryItem[];
  tools: OfferedFunction[];
};

export type Update = {
  /** Only those that are new. */
  events: TraceEvent[];
  status: "running" | "waiting" | "ended" | "failed";
  variables: JsonObject;
  error: { kind: string; message: string; step: string | null } | null;
  /** Messages that the server has accepted and the flow has not read yet. */
  queued: { id: string; text: string }[];
  question: { answer: string } | null;
  /** Set while the author, playing the model, has to answer. */
  model_request: ModelRequest | null;
};

export type ServerFrame =
  | ({ type: "update" } & Update)
  | { type: "delta"; message: string; text: string }
  | { type: "reset"; message: string }
  | { type: "refused"; detail: string; id?: string };

export type UserMessage = { id: string; text: string; files?: string[] };
export type ModelReply = { text?: string; calls?: { name: string; arguments: JsonObject }[] };

export type ClientFrame =
  ({ type: "message" } & UserMessage) | ({ type: "model_reply"; request: string } & ModelReply) | { type: "stop" };
