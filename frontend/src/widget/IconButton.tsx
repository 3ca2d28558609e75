import type { Icon } from "@tabler/icons-react";
import type { ComponentProps } from "react";

type Props = ComponentProps<"button"> & { label: string; icon: Icon };

export function IconButton({ label, icon: Picture, className = "", ...button }: Props) {
  return (
    <button type="button" className={`icon ${className}`} aria-label={label} title={label} {...button}>
      <Picture aria-hidden />
    </button>
  );
}
