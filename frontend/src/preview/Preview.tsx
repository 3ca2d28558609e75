/** The chat preview of the open flow. It fills its parent, which sets the width and the height. */
export function Preview() {
  return <section aria-label="Chat preview" />;
}
