import { Anchor, Badge, Button, Group, Stack, Text, TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, type ListPage } from "../../api/client";
import type { Shape } from "../../api/types";
import { Row, Rows } from "../../shell/Rows";
import { type Base, placeOf } from "./knowledge";
import classes from "./knowledge.module.css";

type Hit = Shape<"Hit">;

const NOTHING = { title: "Nothing was found", description: "Try other words, or add a document that covers this." };

export function Queries({ base, query, onQuery }: { base: Base; query: string; onQuery: (query: string) => void }) {
  const [typed, setTyped] = useInputState(query);
  const hits = useQuery({
    queryKey: ["knowledge", base.name, "hits", query, base.passages],
    queryFn: async () => (await api.post<ListPage<Hit>>(`/knowledge/${base.name}/search`, { query })).results,
    enabled: query !== "",
  });
  return (
    <Stack gap="sm">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onQuery(typed.trim());
        }}
      >
        <Group gap="xs" wrap="nowrap">
          <TextInput
            aria-label="Query"
            placeholder="Ask what a user would ask"
            leftSection={<IconSearch size={16} />}
            flex={1}
            value={typed}
            onChange={setTyped}
          />
          <Button type="submit">Search</Button>
        </Group>
      </form>
      <Text size="xs" c="dimmed">
        A score runs from 0 to 1, and joins meaning and keywords. A Search knowledge step leaves out passages below its
        “Lowest score”.
      </Text>
      {query && (
        <Rows query={hits} empty={NOTHING}>
          {(hit) => <HitRow key={hit.id} hit={hit} />}
        </Rows>
      )}
    </Stack>
  );
}

function HitRow({ hit }: { hit: Hit }) {
  return (
    <Row
      title={
        <>
          <Group gap="xs" justify="space-between">
            <Anchor component={Link} to={`/passages/${hit.id}`} inherit fw={500}>
              {[hit.file, placeOf(hit)].filter(Boolean).join(" · ")}
            </Anchor>
            <Group gap="xs">
              <Text size="xs" c="dimmed">
                Meaning {hit.meaning_score.toFixed(2)} · Keywords {hit.keyword_score.toFixed(2)}
              </Text>
              <Badge variant="light">Score {hit.score.toFixed(2)}</Badge>
            </Group>
          </Group>
          <Text inherit mt={4} lineClamp={4} dir="auto" className={classes.text}>
            {hit.text}
          </Text>
        </>
      }
    />
  );
}
