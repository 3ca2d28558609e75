import { ActionIcon, Button, Divider, Group, Loader } from "@mantine/core";
import { IconArrowDown } from "@tabler/icons-react";
import { memo, useEffect } from "react";
import { Prose } from "../forms/Frame";
import { CallRow } from "./CallRow";
import { send, useChat } from "./chat";
import { type Entry, entriesOf, quickRepliesOf } from "./entries";
import { Message } from "./Message";
import type { TraceEvent } from "./protocol";
import { StepLink } from "./StepLink";
import classes from "./Transcript.module.css";
import { useFollowScroll } from "./useFollowScroll";

export function Transcript() {
  const { events, streams, queued, status, model_request } = useChat((chat) => chat.conversation);
  const outbox = useChat((chat) => chat.memory.outbox);
  const { viewport, isAway, follow } = useFollowScroll();
  const unread = [...queued, ...outbox];

  // Whoever sends a message wants to see the answer.
  useEffect(() => {
    if (outbox.length > 0) follow();
  }, [outbox.length, follow]);

  return (
    <div className={classes.frame}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard */}
      <div ref={viewport} className={classes.viewport} role="log" aria-label="Conversation" tabIndex={0}>
        <div className={classes.entries}>
          <Entries events={events} />
          {[...streams].map(([id, text]) => (
            <Message key={id} from="assistant" text={text} unfinished />
          ))}
          {status === "running" && streams.size === 0 && !model_request && (
            <Loader type="dots" size="sm" color="gray" role="img" aria-label="Working" />
          )}
          {unread.map(({ id, text }) => (
            <Message key={id} from="user" text={text || "Sending a file"} unfinished />
          ))}
          {status === "waiting" && unread.length === 0 && <QuickReplies replies={quickRepliesOf(events)} />}
        </div>
      </div>
      {isAway && (
        <ActionIcon
          className={classes.jump}
          variant="default"
          radius="xl"
          aria-label="Go to the latest"
          onClick={follow}
        >
          <IconArrowDown size={16} />
        </ActionIcon>
      )}
    </div>
  );
}

const Entries = memo(function Entries({ events }: { events: TraceEvent[] }) {
  return entriesOf(events).map((entry) => <EntryView key={entry.key} entry={entry} />);
});

function EntryView({ entry }: { entry: Entry }) {
  switch (entry.kind) {
    case "message":
      return <Message from={entry.role} text={entry.text} files={entry.files} />;
    case "call":
      return <CallRow call={entry} place={entry.place} />;
    case "log":
      return (
        <div className={classes.note} data-level={entry.level}>
          <StepLink place={entry.place} /> {entry.level}: <bdi>{entry.text}</bdi>
        </div>
      );
    case "failure":
      return (
        <div className={classes.failure}>
          <StepLink place={entry.place} />{" "}
          <bdi>
            <Prose text={entry.text} />
          </bdi>
        </div>
      );
    case "stopped":
      return <Divider label="Stopped" />;
  }
}

function QuickReplies({ replies }: { replies: string[] }) {
  if (replies.length === 0) return null;
  return (
    <Group role="group" aria-label="Quick replies" gap={6} justify="end">
      {replies.map((reply) => (
        <Button key={reply} variant="light" size="xs" radius="xl" dir="auto" onClick={() => send(reply)}>
          {reply}
        </Button>
      ))}
    </Group>
  );
}
