// Which elements of a MiniWoB++ page are needed. It shares no code with the view, and asks Chromium's debugger.
(() => {
  const NATIVE = "a[href], button, input, select, textarea, summary, [contenteditable=true]";
  const HARNESS = "#reward-display, #click-canvas, #sync-task-cover";
  const USES = /^(click|dblclick|(mouse|pointer)(down|up|over|enter|move)|touchstart|key(down|up|press)|dragstart)$/;

  const isShown = (element) => {
    const { width, height } = element.getBoundingClientRect();
    const drawn = width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
    return drawn || (element.checkVisibility() && [...element.children].some(isShown)); // as a list of floats
  };
  const found = new Set(document.querySelectorAll(NATIVE));
  for (const element of [document, ...document.querySelectorAll("*")]) {
    // The debugger sees only jQuery's one listener, and jQuery knows whom it listens for.
    const handlers = Object.values(window.jQuery?._data(element, "events") ?? {}).flat();
    const delegated = handlers.filter((handler) => handler.selector && USES.test(handler.type));
    for (const { selector } of delegated) for (const each of jQuery(element).find(selector)) found.add(each);
    if (Object.keys(getEventListeners(element)).some((type) => USES.test(type))) found.add(element);
  }
  window.needed = [...found].filter((each) => each.matches?.("body *") && !each.closest(HARNESS) && isShown(each));
})();
