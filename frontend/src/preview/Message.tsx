import { VisuallyHidden } from "@mantine/core";
import { IconPaperclip } from "@tabler/icons-react";
import { lazy, memo, Suspense } from "react";
import { API_ROOT } from "../api/client";
import type { StoredFile } from "../api/types";
import classes from "./Message.module.css";

const Markdown = lazy(() => import("./Markdown"));

type Props = {
  from: "user" | "assistant";
  text: string;
  files?: StoredFile[];
  /** The model is still writing it, or the flow has not read it yet. */
  unfinished?: boolean;
};

export const Message = memo(function Message({ from, text, files, unfinished }: Props) {
  const plain = <p dir="auto">{text}</p>;
  return (
    <div className={classes.message} data-from={from} aria-busy={unfinished}>
      <VisuallyHidden>{from === "user" ? "Customer: " : "Flow: "}</VisuallyHidden>
      <div className={classes.text}>
        {from === "user" ? (
          plain
        ) : (
          <Suspense fallback={plain}>
            <Markdown text={text} />
          </Suspense>
        )}
      </div>
      {files?.map((file) => (
        <a key={file.id} className={classes.file} href={`${API_ROOT}/files/${file.id}`} download>
          <IconPaperclip size={14} /> {file.name}
        </a>
      ))}
    </div>
  );
});
