import { Kbd, Table } from "@mantine/core";
import { modals } from "@mantine/modals";
import { keyNames } from "./ToolButton";

const SHORTCUTS = {
  "Add a step anywhere": ["Right-click"],
  "Open a step's settings": ["Click", "Enter"],
  "Select several steps": ["Shift+drag", "Shift+click"],
  "Select all": ["Mod+A"],
  "Move the selection": ["Drag", "Arrow keys"],
  "Copy, cut, paste": ["Mod+C", "Mod+X", "Mod+V"],
  Duplicate: ["Mod+D"],
  Delete: ["Del", "Backspace"],
  "Undo, redo": ["Mod+Z", "Mod+Shift+Z"],
  Pan: ["Drag", "Scroll"],
  Zoom: ["Mod+scroll", "+", "-", "0"],
  "Fit to view": ["Shift+F"],
  "Tidy up": ["Shift+T"],
  "Search the palette": ["/"],
};

export function showShortcuts(): void {
  const rows = Object.entries(SHORTCUTS).map(([action, ways]) => (
    <Table.Tr key={action}>
      <Table.Td>{action}</Table.Td>
      <Table.Td ta="right">
        {ways.map((keys) => (
          <Kbd key={keys} size="sm" ml={4}>
            {keyNames(keys)}
          </Kbd>
        ))}
      </Table.Td>
    </Table.Tr>
  ));
  modals.open({
    title: "Shortcuts",
    children: (
      <Table horizontalSpacing={0}>
        <Table.Tbody>{rows}</Table.Tbody>
      </Table>
    ),
  });
}
