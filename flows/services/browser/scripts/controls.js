// Which elements can be used, and the state that they are in.

const WIDGETS = new Set(
  `button checkbox combobox link menuitem menuitemcheckbox menuitemradio option radio searchbox slider spinbutton
  switch tab textbox treeitem`.split(/\s+/),
);
const INPUT_ROLES = {
  button: "button",
  checkbox: "checkbox",
  file: "file",
  image: "button",
  number: "spinbutton",
  radio: "radio",
  range: "slider",
  reset: "button",
  search: "searchbox",
  submit: "button",
};
const TAG_ROLES = { button: "button", select: "select", summary: "button", textarea: "textbox" };
const FORMATS = {
  color: "#rrggbb",
  date: "YYYY-MM-DD",
  "datetime-local": "YYYY-MM-DDThh:mm",
  month: "YYYY-MM",
  time: "hh:mm",
  week: "YYYY-Www",
};
const PRESSES = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "touchstart"];
const HOVERS = ["mouseenter", "mouseover"];

function roleOf(element) {
  const tag = element.localName;
  const declared = element.getAttribute("role")?.split(" ")[0];
  if (WIDGETS.has(declared) && tag !== "select") return declared;
  if (tag === "input") return INPUT_ROLES[element.type] ?? "textbox";
  if (tag === "a" && element.hasAttribute("href")) return "link";
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return "textbox";
  return TAG_ROLES[tag];
}

const listensTo = (element, types) =>
  types.some((type) => element[`on${type}`] || watched.listeners.get(element)?.has(type));

/** Why an element with no role seems to be for clicking, if it does. */
function cueOf(element, style, parentCursor) {
  if (element.matches("html, body") || element.control) return undefined;
  if (style.cursor === "pointer" && parentCursor !== "pointer") return "cursor";
  if (listensTo(element, PRESSES)) return "listener";
  if (listensTo(element, HOVERS) || (element.hasAttribute("tabindex") && element.tabIndex >= 0)) return "faint";
}

const isField = (element) =>
  element.matches("select, textarea") || (element.localName === "input" && INPUT_ROLES[element.type] !== "button");

const isSecret = (element) =>
  element.type === "password" ||
  watched.concealed.has(element) ||
  /-password/.test(element.getAttribute("autocomplete"));

function valueIn(element) {
  if (isSecret(element) || element.matches("[type=checkbox], [type=radio]")) return "";
  if (element.localName === "select") return [...element.selectedOptions].map((each) => tidy(each.label)).join(", ");
  if (isField(element)) return element.value;
  if (element.isContentEditable) return tidy(element.innerText);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow") ?? "";
}

function statesOf(element) {
  const says = (name) => element.getAttribute(`aria-${name}`) === "true";
  const details = element.localName === "summary" ? element.parentElement : undefined;
  const states = {
    password: isSecret(element),
    filled: isSecret(element) && element.value,
    checked: element.checked === true || says("checked") || says("pressed"),
    selected: says("selected"),
    expanded: says("expanded") || details?.open,
    collapsed: element.getAttribute("aria-expanded") === "false" || details?.open === false,
    disabled: element.matches(":disabled") || says("disabled"),
    "read-only": element.readOnly,
    required: element.required || says("required"),
    multiple: element.multiple,
    invalid: says("invalid") || element.matches(":is(input, select, textarea):user-invalid"),
    [FORMATS[element.type]]: element.type in FORMATS,
    [`${element.min || 0} to ${element.max || 100}`]: element.type === "range",
  };
  return Object.keys(states).filter((state) => states[state]);
}

const optionsOf = (element) =>
  element.localName === "select"
    ? [...element.options].filter((option) => !option.matches(":disabled")).map((option) => tidy(option.label))
    : [];
