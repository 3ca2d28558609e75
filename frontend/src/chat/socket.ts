import { parseJson, stringifyJson } from "../api/json";
import { signInAgain } from "../api/signIn";
import type { ClientFrame, ServerFrame } from "./protocol";

const SIGNED_OUT = 4401;
const UNKNOWN_CONVERSATION = 4404;
const RETRY_MS = { first: 250, longest: 4000 };

export type Connection = { send(frame: ClientFrame): void; close(): void };

type Listener = {
  /** The last event that has arrived; a new socket catches up from there. */
  lastSeq(): number;
  onOpen(): void;
  onFrame(frame: ServerFrame): void;
  onLost(): void;
  onUnknown(): void;
};

/** A conversation's WebSocket, which reconnects until it is closed. What is sent while it is down is dropped. */
export function connect(conversation: string, listener: Listener): Connection {
  let socket: WebSocket;
  let closed = false;
  let delay = RETRY_MS.first;

  function open() {
    if (closed) return;
    const origin = location.origin.replace(/^http/, "ws");
    socket = new WebSocket(`${origin}/ws/conversations/${conversation}?after=${listener.lastSeq()}`);
    socket.onopen = () => (closed ? socket.close() : listener.onOpen());
    socket.onmessage = ({ data }) => {
      delay = RETRY_MS.first;
      if (!closed) listener.onFrame(parseJson<ServerFrame>(data));
    };
    socket.onclose = ({ code }) => {
      if (closed) return;
      if (code === UNKNOWN_CONVERSATION) return listener.onUnknown();
      listener.onLost();
      if (code === SIGNED_OUT) return signInAgain().then(open);
      setTimeout(open, delay);
      delay = Math.min(delay * 2, RETRY_MS.longest);
    };
  }

  open();
  return {
    send(frame) {
      if (socket.readyState === WebSocket.OPEN) socket.send(stringifyJson(frame));
    },
    close() {
      closed = true;
      // Browsers log an error for a socket closed while connecting, so that one is closed when it opens.
      if (socket.readyState === WebSocket.OPEN) socket.close();
    },
  };
}
