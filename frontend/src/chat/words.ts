/** The words of the parts that the public chat shares. It puts its visitor's language in their place. */
export const sharedWords = {
  yes: "Yes",
  no: "No",
  chart: "Chart",
  no_rows: "No rows.",
  first_rows: "The first {shown} of {total} rows.",
};

export const fill = (text: string, blanks: Record<string, string | number>) =>
  text.replace(/\{(\w+)\}/g, (blank, name) => blanks[name]?.toLocaleString(document.documentElement.lang) ?? blank);
