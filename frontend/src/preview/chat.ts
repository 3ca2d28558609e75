import { randomId } from "@mantine/hooks";
import { create } from "zustand";
import { api } from "../api/client";
import type { StoredFile } from "../api/types";
import { flush, useEditor } from "../document/store";
import { type Conversation, lastSeq, NEW_CONVERSATION, receive, unacknowledged } from "./conversation";
import { BLANK_MEMORY, type Memory, memorize, recall } from "./memory";
import type { ModelReply, ServerFrame } from "./protocol";
import { fingerprint, variablesOf } from "./setup";
import { type Connection, connect } from "./socket";
import { NO_TRAIL, trailOf, useTrail } from "./trail";

type Chat = {
  flowKey: string;
  memory: Memory;
  conversation: Conversation;
  link: "connecting" | "open" | "lost";
  /** What the author asked for and the server has not answered yet. */
  pending: "start" | "upload" | "model_reply" | null;
  /** Why the last thing that the author tried did not work. */
  refusal: Error | null;
};

/** The preview of the open flow. */
export const useChat = create<Chat>(() => ({
  flowKey: "",
  memory: BLANK_MEMORY,
  conversation: NEW_CONVERSATION,
  link: "connecting",
  pending: null,
  refusal: null,
}));

const { getState, setState } = useChat;
let connection: Connection | undefined;

export function remember(change: Partial<Memory>): void {
  const memory = { ...getState().memory, ...change };
  setState({ memory });
  memorize(getState().flowKey, memory);
}

export const dismissRefusal = () => setState({ refusal: null });

/** Rejoins the flow's last conversation, if there is one. It never starts one: steps have side effects. */
export function openChat(flowKey: string): void {
  setState({ flowKey, memory: recall(flowKey), refusal: null });
  join(getState().memory.started?.id);
}

export function closeChat(): void {
  join(undefined);
  setState(useChat.getInitialState());
}

function join(id: string | undefined): void {
  connection?.close();
  useTrail.setState(NO_TRAIL);
  setState({ conversation: NEW_CONVERSATION, link: "connecting" });
  connection =
    id === undefined
      ? undefined
      : connect(id, {
          lastSeq: () => lastSeq(getState().conversation),
          onOpen() {
            setState({ link: "open" });
            for (const message of getState().memory.outbox) connection?.send({ type: "message", ...message });
          },
          onFrame,
          onLost: () => setState({ link: "lost", pending: null }),
          onUnknown() {
            takeBack(() => true);
            remember({ started: null });
            join(undefined);
          },
        });
}

function onFrame(frame: ServerFrame): void {
  if (frame.type === "refused") {
    takeBack((id) => id === frame.id);
    setState({ refusal: new Error(frame.detail), pending: null });
    return;
  }
  const { conversation: before, memory, flowKey, pending } = getState();
  const conversation = receive(before, frame);
  setState({ conversation });
  if (frame.type !== "update") return;
  useTrail.setState(trailOf(conversation, flowKey));
  if (memory.outbox.length > 0) remember({ outbox: unacknowledged(memory.outbox, conversation) });
  if (before.model_request && before.model_request.id !== conversation.model_request?.id) {
    remember({ modelDraft: BLANK_MEMORY.modelDraft });
    if (pending === "model_reply") setState({ pending: null });
  }
}

/** Puts messages that will never be delivered back in the text box. */
function takeBack(isLost: (id: string) => boolean): void {
  const { outbox, text } = getState().memory;
  const texts = [...outbox.filter(({ id }) => isLost(id)).map((message) => message.text), text];
  remember({ outbox: outbox.filter(({ id }) => !isLost(id)), text: texts.filter(Boolean).join("\n") });
}

/** Runs a request, and uses its answer only if the author is still on the same flow. */
async function attempt<T>(pending: Chat["pending"], ask: () => Promise<T>, use: (answer: T) => void): Promise<void> {
  const { flowKey } = getState();
  setState({ pending, refusal: null });
  try {
    const answer = await ask();
    if (getState().flowKey === flowKey) use(answer);
  } catch (error) {
    if (getState().flowKey === flowKey) setState({ refusal: error as Error });
  }
  setState({ pending: null });
}

/** Starts a conversation on the saved draft, in place of the current one. With `text`, that is its opening message. */
export function start(playModel: boolean, text?: string): void {
  const { flowKey, memory, pending } = getState();
  if (pending === "start") return;
  const variables = variablesOf(memory.startingVariables);
  const setup = { flow: fingerprint(useEditor.getState().document), playModel, variables };
  void attempt(
    "start",
    async () => {
      await flush();
      return api.post<{ id: string }>(`/flows/${flowKey}/previews`, { play_model: playModel, variables, text });
    },
    ({ id }) => {
      if (getState().conversation.status === "running") stop();
      if (text) remember({ text: getState().memory.text.replace(text, "").trimStart() });
      takeBack(() => true);
      remember({ started: { id, setup }, modelDraft: BLANK_MEMORY.modelDraft });
      join(id);
    },
  );
}

export function send(text: string, files?: string[]): void {
  const message = { id: randomId(""), text, files };
  remember({ outbox: [...getState().memory.outbox, message] });
  dismissRefusal();
  connection?.send({ type: "message", ...message });
}

export function sendFile(file: File): void {
  const body = new FormData();
  body.set("file", file);
  void attempt(
    "upload",
    () => api.post<StoredFile>(`/conversations/${getState().memory.started?.id}/files`, body),
    (stored) => send("", [stored.id]),
  );
}

export function replyAsModel(request: string, reply: ModelReply): void {
  setState({ pending: "model_reply", refusal: null });
  connection?.send({ type: "model_reply", request, ...reply });
}

export const stop = () => connection?.send({ type: "stop" });
