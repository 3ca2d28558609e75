// Notes which cards and connections React draws, through the hook that it offers its developer tools.
window.redrawn = new Set();

function visit(fiber, owner) {
  const PERFORMED_WORK = 1;
  const { id, source, data } = fiber.memoizedProps ?? {};
  const isComponent = typeof fiber.type !== "string";
  const own = isComponent && id && data ? `${source ? "connection" : "card"} ${id}` : owner;
  if (own && isComponent && fiber.flags & PERFORMED_WORK) window.redrawn.add(own);
  // React keeps the same children where it has skipped them.
  if (fiber.child !== fiber.alternate?.child) for (let child = fiber.child; child; child = child.sibling) visit(child, own);
}

window.__REACT_DEVTOOLS_GLOBAL_HOOK__ = {
  supportsFiber: true,
  inject: () => 1,
  onCommitFiberRoot: (_, root) => visit(root.current),
};
