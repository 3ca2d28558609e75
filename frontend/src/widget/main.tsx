import { createRoot } from "react-dom/client";
import { Chat } from "./Chat";
import { resumeOrStart } from "./conversation";
import { isFramed, meetHost, onHost } from "./host";
import { loadLook } from "./look";
import type { Refusal } from "./server";
import { focusBox, recall } from "./store";
import "./styles/elements.css";
import "./styles/frame.css";
import "./styles/messages.css";

const RETRY_MS = 2000;

async function open() {
  const welcome = await meetHost();
  recall(welcome);
  await loadLook(welcome);
  createRoot(document.body.appendChild(document.createElement("div"))).render(<Chat />);
  await resumeOrStart();
}

onHost((message) => message.type === "shown" && message.focus && focusBox());
if (!isFramed) focusBox();
// Without the look there are no words to say what is wrong in, so the page itself is asked for again.
open().catch(({ mayPassLater }: Refusal) => mayPassLater && setTimeout(() => location.reload(), RETRY_MS));
