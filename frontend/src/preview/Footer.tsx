import { Button, FileButton, Group, Text } from "@mantine/core";
import { IconPaperclip, IconUser } from "@tabler/icons-react";
import { useRef } from "react";
import { remember, send, sendFile, start, useChat } from "./chat";
import classes from "./Footer.module.css";
import { MessageBox, StopButton } from "./MessageBox";
import { ModelTurn } from "./play/ModelTurn";

/** Whatever the author can do next: write as the customer, answer as the model, or begin again. */
export function Footer({ playModel }: { playModel: boolean }) {
  const request = useChat((chat) => chat.conversation.model_request);
  const status = useChat((chat) => chat.conversation.status);
  if (request) return <ModelTurn key={request.id} request={request} />;
  if (status !== "ended" && status !== "failed") return <Composer playModel={playModel} />;
  return (
    <Group className={classes.footer} justify="space-between" wrap="nowrap">
      <Text role="status" size="sm" fw={500} c={status === "failed" ? "var(--mantine-color-error)" : undefined}>
        {status === "failed" ? "The conversation failed." : "The conversation has ended."}
      </Text>
      <Button size="xs" flex="none" onClick={() => start(playModel)}>
        Start again
      </Button>
    </Group>
  );
}

function Composer({ playModel }: { playModel: boolean }) {
  const text = useChat((chat) => chat.memory.text);
  const started = useChat((chat) => chat.memory.started);
  const isRunning = useChat((chat) => chat.link === "open" && chat.conversation.status === "running");
  const wantsFile = useChat((chat) => chat.conversation.question?.answer === "file");
  const playsBothParts = started?.setup.playModel ?? playModel;

  function submit() {
    if (!started) return start(playModel, text);
    send(text);
    remember({ text: "" });
  }

  return (
    <div className={classes.composer}>
      {playsBothParts && (
        <div className={classes.part}>
          <IconUser size={14} /> You are the customer
        </div>
      )}
      {wantsFile && <AttachButton />}
      <MessageBox
        label="Message"
        placeholder={started ? "Write a message" : "Write a message to start"}
        takesFocus={Boolean(started)}
        value={text}
        onChange={(text) => remember({ text })}
        onSubmit={submit}
        extra={isRunning && <StopButton />}
      />
    </div>
  );
}

function AttachButton() {
  const uploading = useChat((chat) => chat.pending === "upload");
  const clearInput = useRef<() => void>(null);
  function attach(file: File | null) {
    if (file) sendFile(file);
    clearInput.current?.();
  }
  return (
    <FileButton resetRef={clearInput} onChange={attach}>
      {(props) => (
        <Button {...props} variant="light" size="xs" leftSection={<IconPaperclip size={14} />} loading={uploading}>
          Attach a file
        </Button>
      )}
    </FileButton>
  );
}
