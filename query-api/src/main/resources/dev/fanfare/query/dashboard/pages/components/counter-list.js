// A list of counters and their values.

import { formatInteger } from "../core/format.js";
import { renderDefinitionList } from "./layout.js";
import { renderUserText } from "./user-content.js";

/** @typedef {{counter: string, value: import("../core/api.js").JsonInteger}} Counter */

/** @param {Counter[]} counters */
export const renderCounterList = (counters) =>
  renderDefinitionList(
    counters.map(({ counter, value }) => [renderUserText(counter), formatInteger(value)]),
  );
