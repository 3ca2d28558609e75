import { Anchor, useComputedColorScheme } from "@mantine/core";
import { useDebouncedValue, useDisclosure, useElementSize } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import { isJsonObject, type JsonObject } from "../../api/json";
import { asList, asObject, asText } from "../../forms/schema";
import type { Table } from "../protocol";
import classes from "./content.module.css";
import { DataTable } from "./DataTable";
import { drawChart } from "./drawChart";

const MOST_ROWS = 200;

function rowsIn(part: JsonObject): JsonObject[] {
  const own = asList(asObject(part.data).values ?? Object.values(asObject(part.datasets))[0]);
  if (own.length > 0) return own.map((row) => (isJsonObject(row) ? row : { value: row }));
  return [part.spec, part.layer, part.concat, part.hconcat, part.vconcat].flat().filter(isJsonObject).flatMap(rowsIn);
}

function tableOf(spec: JsonObject): Table {
  const all = rowsIn(spec);
  const shown = all.slice(0, MOST_ROWS);
  const columns = [...new Set(shown.flatMap(Object.keys))];
  return { columns, rows: shown.map((row) => columns.map((name) => row[name] ?? null)), total_rows: all.length };
}

function describe({ description, title, encoding }: JsonObject): string {
  const fields = Object.values(asObject(encoding)).map((channel) => asText(asObject(channel).field));
  const words = asText(description) || asText(asObject(title).text ?? title);
  return `Chart: ${words || [...new Set(fields)].filter(Boolean).join(", ")}`;
}

export default function Chart({ spec }: { spec: JsonObject }) {
  const frame = useElementSize();
  const [width] = useDebouncedValue(Math.floor(frame.width), 100, { leading: true });
  const picture = useRef<HTMLDivElement>(null);
  const scheme = useComputedColorScheme();
  const [failed, setFailed] = useState(false);
  const [showsData, { toggle }] = useDisclosure();

  // biome-ignore lint/correctness/useExhaustiveDependencies: the colours that are read from the page follow `scheme`
  useEffect(() => {
    if (!picture.current || width === 0) return;
    try {
      const view = drawChart(picture.current, spec, width);
      view.runAsync().catch(() => setFailed(true));
      return () => void view.finalize();
    } catch {
      setFailed(true);
    }
  }, [spec, width, scheme]);

  return (
    <figure ref={frame.ref} className={classes.figure}>
      {failed ? (
        <small>This chart could not be drawn. Here is its data.</small>
      ) : (
        <>
          <div role="img" aria-label={describe(spec)} className={classes.chart}>
            <div ref={picture} aria-hidden />
          </div>
          <Anchor component="button" size="xs" ta="start" aria-expanded={showsData} onClick={toggle}>
            {showsData ? "Hide the data" : "Show the data"}
          </Anchor>
        </>
      )}
      {(failed || showsData) && <DataTable table={tableOf(spec)} />}
    </figure>
  );
}
