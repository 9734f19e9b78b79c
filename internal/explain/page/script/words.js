// The page's language. A message is its English format, and the page has the translations, as package lang has them.

/** @type {Record<string, string>} */
let translations = {};
/** @type {Record<string, string>} */
let recordedNames = {};

/** @type {(messages?: Record<string, string>, names?: Record<string, string>) => void} */
export function useLanguage(messages = {}, names = {}) {
  translations = messages;
  recordedNames = names;
}

/** @type {(table: Record<string, string>, key: string) => string | undefined} */
const entryOf = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

/** @param {string} key */
export const isTranslated = (key) => entryOf(translations, key) !== undefined;

/** @type {(left: string, right: string) => string} */
function abut(left, right) {
  const seam = left.slice(-1) + right.slice(0, 1);
  return /\p{Script=Han}[!-~]|[!-~]\p{Script=Han}/u.test(seam) ? `${left} ${right}` : left + right;
}

/**
 * Translates a message, and fills in its verbs. A translation gets a space where an argument makes Chinese meet Latin.
 * @type {(key: string, ...args: (string | number)[]) => string}
 */
export function say(key, ...args) {
  const format = entryOf(translations, key) ?? key.replace(/^[a-z]+\|/, "");
  let next = 0;
  const pieces = format.split(/(%(?:\[\d+\])?[sd%])/).map((piece, i) => {
    if (i % 2 === 0) return piece;
    if (piece === "%%") return "%";
    if (piece[1] === "[") next = parseInt(piece.slice(2)) - 1;
    return String(args[next++]);
  });
  return isTranslated(key) ? pieces.reduce(abut) : pieces.join("");
}

/** @param {string} word of the recording, such as the name of a space */
export const term = (word) => entryOf(translations, `term|${word}`) ?? word;

/** @param {string} name of a holder, a root or a step */
export const nameOf = (name) => (entryOf(recordedNames, name) ?? name).replaceAll("`", "");

/**
 * Makes a paragraph. Chinese has no space after a full stop.
 * @param {(string | false | undefined)[]} list
 */
export const sentences = (...list) => list.filter(Boolean).map(String).reduce((all, next) => (all === "" || all.endsWith("。") ? all + next : `${all} ${next}`), "");
