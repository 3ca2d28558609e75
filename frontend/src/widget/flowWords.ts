/** The few words that steps say by themselves. They hear and say them in English, and a visitor sees their own. */

import type { ShownMessage } from "../chat/messages";
import { capitalize, withQuotes } from "../shell/format";
import { look, words } from "./look";

const WORDS = new Map<string, keyof typeof words>([
  ["Done", "step_done"],
  ["Decline", "decline"],
  ["Skip", "skip"],
  ["Yes", "yes"],
  ["No", "no"],
]);

export function labelOf(reply: string): string {
  const word = WORDS.get(reply);
  return word ? words[word] : reply;
}

/** For the answers to a message. An author's own quick replies stay as they were written. */
export const labelsAfter = (asked?: ShownMessage) =>
  asked?.control || asked?.quick_replies?.at(-1) === "Decline" ? labelOf : String;

/** A visitor's answer, as the button that they pressed had it. */
export const asLabelled = <M extends ShownMessage>(message: M, index: number, all: M[]): M =>
  message.role === "user" && WORDS.has(message.text)
    ? { ...message, text: labelsAfter(all[index - 1])(message.text) }
    : message;

/** The browser has already explained what it could check itself. */
export const faultInWords = (fault: string) =>
  look.language.startsWith("en") ? capitalize(withQuotes(fault)) : words.not_accepted;
