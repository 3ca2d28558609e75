import type { StoredFile } from "../../api/types";
import classes from "../../chat/content/content.module.css";
import { FileLink } from "../../chat/content/FileLink";
import { sizeInWords } from "../look";
import { PUBLIC } from "../server";

export type SignedFile = StoredFile & { signature: string };

export function Files({ files }: { files: SignedFile[] }) {
  return (
    <div className={classes.files}>
      {files.map((file) => (
        <FileLink
          key={file.id}
          file={file}
          url={`/api/v1${PUBLIC}/files/${file.id}?signature=${file.signature}`}
          size={sizeInWords(file.size)}
        />
      ))}
    </div>
  );
}
