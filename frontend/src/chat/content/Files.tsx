import { API_ROOT } from "../../api/client";
import type { StoredFile } from "../../api/types";
import { formatSize } from "../attachments";
import classes from "./content.module.css";
import { FileLink } from "./FileLink";

export function Files({ files }: { files: StoredFile[] }) {
  return (
    <div className={classes.files}>
      {files.map((file) => (
        <FileLink key={file.id} file={file} url={`${API_ROOT}/files/${file.id}`} size={formatSize(file.size)} />
      ))}
    </div>
  );
}
