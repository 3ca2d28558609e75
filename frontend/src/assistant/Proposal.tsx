import { Button, Group, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { describeProblem } from "../document/problems";
import { stepOf, titleOf } from "../document/read";
import { useEditor } from "../document/store";
import { type Compared, Comparison } from "../pages/versions/Changes";
import { counted } from "../shell/format";
import { LoadFailed, Loading } from "../shell/Loading";
import { accept, discard } from "./asking";
import classes from "./Proposal.module.css";
import { type Proposal as Changes, useAssistant } from "./store";

/** Stands in the canvas's place while changes wait for the author. */
export default function Proposal({ proposal }: { proposal: Changes }) {
  const { before, after, errors } = proposal;
  const types = useEditor((editor) => editor.types);
  const isWorking = useAssistant(({ work }) => Boolean(work));
  const compared = useQuery({
    queryKey: ["proposal", proposal.id],
    queryFn: () => api.post<Compared>("/compare", { before, after }),
    gcTime: 0,
  });
  return (
    <main className={classes.proposal} aria-label="Proposed changes">
      <Group gap="xs">
        <Title order={2} size="h3">
          Proposed changes
        </Title>
        <Text size="xs" c="dimmed" mr="auto">
          Nothing is saved until you accept.
        </Text>
        <Button size="xs" variant="default" disabled={isWorking} onClick={discard}>
          Undo them
        </Button>
        <Button size="xs" disabled={isWorking} onClick={accept}>
          Accept
        </Button>
      </Group>
      {errors.length > 0 && (
        <Stack gap={0} role="alert" className={classes.errors}>
          <b>{counted(errors.length, "error")} that the assistant did not mend</b>
          {errors.slice(0, 5).map((error) => {
            const step = stepOf(after, error.step);
            const words = `${step ? `${titleOf(step, types)}: ` : ""}${describeProblem(error, after, types)}`;
            return <span key={words}>{words}</span>;
          })}
        </Stack>
      )}
      <div className={classes.comparison}>
        {compared.data && <Comparison compared={compared.data} height="100%" />}
        {!compared.data && (compared.error ? <LoadFailed query={compared} /> : <Loading />)}
      </div>
    </main>
  );
}
