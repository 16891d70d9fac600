/** @type {Record<string, {label: string, about: string}>} */
export const KINDS = {
  find: { label: "Find", about: "Something is to be found out. The answer is checked." },
  navigate: { label: "Navigate", about: "A page is to be shown. Where the task ends is checked." },
  change: { label: "Change", about: "Something is to be done. What it leaves behind is checked." },
  impossible: { label: "Impossible", about: "It cannot be done. Saying so is the right answer." },
};

const QUESTION = /^(what|which|who|when|where|how|tell me|find out|list|count|name)\b|\?\s*$/i;
const VISIT = /^(open|show|go to|take me|view|display|browse|navigate|search|pull up)\b/i;

/** From its wording, until the author says. @param {string} intent */
export function likelyKind(intent) {
  if (QUESTION.test(intent.trim())) return "find";
  return VISIT.test(intent.trim()) ? "navigate" : "change";
}
