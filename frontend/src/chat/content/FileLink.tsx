import { IconDownload } from "@tabler/icons-react";
import { useState } from "react";
import type { StoredFile } from "../../api/types";
import classes from "./content.module.css";

const PICTURE = /^image\/(png|jpeg|gif|webp|avif)$/;

export function FileLink({ file: { name, type }, url, size }: { file: StoredFile; url: string; size: string }) {
  const [isBroken, setBroken] = useState(false);
  return (
    <a className={classes.file} href={url} download>
      {PICTURE.test(type) && !isBroken && <img src={url} alt="" onError={() => setBroken(true)} />}
      <span>
        <IconDownload size={14} /> <bdi>{name}</bdi> <small>{size}</small>
      </span>
    </a>
  );
}
