import { Alert, Anchor, List } from "@mantine/core";
import { capitalize, withQuotes } from "../../shell/format";

type Props = { title: string; causes: string[]; color?: string; bindingsOf?: string };

/** What stands in the way, a line each. With `bindingsOf`, a link to where that flow's names are bound. */
export function Causes({ title, causes, color = "yellow", bindingsOf }: Props) {
  if (causes.length === 0) return null;
  return (
    <Alert color={color} title={title} p="sm">
      <List size="sm">
        {[...new Set(causes)].map((cause) => (
          <List.Item key={cause}>{capitalize(withQuotes(cause))}.</List.Item>
        ))}
      </List>
      {bindingsOf && (
        <Anchor
          href={`/flows/${bindingsOf}/versions/environments`}
          target="_blank"
          size="sm"
          c="inherit"
          underline="always"
        >
          Open the bindings
        </Anchor>
      )}
    </Alert>
  );
}
