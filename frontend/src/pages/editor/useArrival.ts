import { useEffect, useEffectEvent } from "react";
import { useSearchParams } from "wouter";
import { reveal } from "../../document/store";

/** Other pages link to `?step=ID`, which opens its settings, and to `?preview`. */
export function useArrival(showPreview: () => void): void {
  const [search, setSearch] = useSearchParams();
  const arrive = useEffectEvent(() => {
    if (search.has("preview")) showPreview();
    if (search.has("step")) reveal(search.get("step"));
    if (search.size > 0) setSearch({}, { replace: true });
  });
  useEffect(() => arrive(), []);
}
