import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";
import { API_ROOT } from "../../api/client";
import type { StoredFile } from "../../api/types";
import { formatSize } from "../attachments";
import classes from "./content.module.css";

const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;

export function Files({ files }: { files: StoredFile[] }) {
  return (
    <div className={classes.files}>
      {files.map((file) => (
        <FileLink key={file.id} file={file} />
      ))}
    </div>
  );
}

function FileLink({ file: { id, name, size, type } }: { file: StoredFile }) {
  const [isBroken, setBroken] = useState(false);
  const url = `${API_ROOT}/files/${id}`;
  return (
    <a className={classes.file} href={url} download>
      {PICTURE.test(type) && !isBroken && <img src={url} alt="" onError={() => setBroken(true)} />}
      <span>
        <IconDownload size={14} /> <bdi>{name}</bdi> <small>{formatSize(size)}</small>
      </span>
    </a>
  );
}
