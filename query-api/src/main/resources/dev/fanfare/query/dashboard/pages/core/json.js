// JSON handling that preserves integers above 2^53, which JSON.parse rounds.

const STRING_OR_NUMBER_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MAX_EXACT_DIGITS = 15;

/**
 * @param {string} json
 * @param {(token: string) => string} replacer
 */
const replaceNumbers = (json, replacer) =>
  json.replace(STRING_OR_NUMBER_TOKEN, (token) =>
    token.startsWith('"') ? token : replacer(token),
  );

/**
 * Parses `json`. A number that a double could round becomes a string.
 * @param {string} json
 * @returns {any}
 */
export const parseJson = (json) =>
  JSON.parse(
    replaceNumbers(json, (token) => (token.length <= MAX_EXACT_DIGITS ? token : `"${token}"`)),
  );

/**
 * Indents `json`, and leaves each number as it is written.
 * @param {string} json
 */
export function indentJson(json) {
  /** @type {string[]} */
  const numbers = [];
  const jsonWithIndexes = replaceNumbers(json, (token) => `${numbers.push(token) - 1}`);
  return replaceNumbers(
    JSON.stringify(JSON.parse(jsonWithIndexes), null, 2),
    (index) => numbers[Number(index)],
  );
}
