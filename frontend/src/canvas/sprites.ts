/** The built file that holds a Tabler icon, among the others that begin with the same two letters. */
export const spriteOf = (icon: string) => `icons/${icon.slice(0, 2)}.svg`;
