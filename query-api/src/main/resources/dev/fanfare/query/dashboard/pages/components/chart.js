// A line chart that adapts to its container's width and to the color scheme. When it has the focus,
// the arrow keys select a point, whose values are shown as text.

import { createElement, patchChildren } from "../core/dom.js";
import { formatCompact, formatInteger, UNKNOWN } from "../core/format.js";
import uPlot from "../lib/uplot.js";

/** @typedef {{label: string, values: (number | null)[]}} ChartLine */

const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");
const INTEGER_TICK_STEPS = Array.from({ length: 19 }, (_, power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
).flat();

/** @param {string} cssVariable */
const createColorGetter = (cssVariable) => () =>
  getComputedStyle(document.body).getPropertyValue(cssVariable).trim();

export class Chart {
  /** @type {uPlot | undefined} */
  #plot;
  #labelsJson = "";
  /** @type {number | undefined} */
  #selectedX;
  #valuesNode = createElement("p", { class: "chart-values note", "aria-live": "polite" });

  /**
   * @param {AbortSignal} signal destroys the chart when aborted
   * @param {{title: string, height: number, formatX: (value: number) => string}} options
   */
  constructor(signal, options) {
    this.options = options;
    this.node = createElement(
      "div",
      {
        class: "chart",
        role: "application",
        tabindex: 0,
        "aria-roledescription": "chart",
        "aria-label": `${options.title}. The arrow keys read its values.`,
        style: `min-height: ${options.height}px`,
        onkeydown: (event) => this.#handleKey(event),
        onfocus: () => this.node.matches(":focus-visible") && this.#selectPoint(Infinity),
        onblur: () => this.#clearSelection(),
      },
      this.#valuesNode,
    );
    const resizeObserver = new ResizeObserver(() => this.#plot?.setSize(this.#getSize()));
    resizeObserver.observe(this.node);
    darkSchemeQuery.addEventListener("change", () => this.#plot?.redraw(), { signal });
    signal.addEventListener("abort", () => {
      resizeObserver.disconnect();
      this.#plot?.destroy();
    });
  }

  /**
   * @param {number[]} xValues in ascending order
   * @param {ChartLine[]} lines
   */
  draw(xValues, lines) {
    /** @type {uPlot.AlignedData} */
    const data = [xValues, ...lines.map((line) => line.values)];
    const labelsJson = JSON.stringify(lines.map((line) => line.label));
    if (this.#plot && labelsJson === this.#labelsJson) {
      this.#plot.setData(data);
    } else {
      this.#plot?.destroy();
      this.#plot = new uPlot(this.#buildPlotOptions(lines), data, this.node);
      this.#labelsJson = labelsJson;
    }
    // uPlot updates its scales in a microtask.
    if (this.#selectedX !== undefined)
      queueMicrotask(() => this.#selectPoint(this.#findSelectedIndex()));
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const index = this.#findSelectedIndex();
    const nextIndex = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: Infinity }[
      event.key
    ];
    if (nextIndex === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#selectPoint(nextIndex);
  }

  #findSelectedIndex() {
    return this.#plot?.valToIdx(this.#selectedX ?? Infinity) ?? 0;
  }

  /** @param {number} requestedIndex is clamped to the range of the data */
  #selectPoint(requestedIndex) {
    const plot = this.#plot;
    if (!plot?.data[0].length) return;
    const index = Math.max(0, Math.min(requestedIndex, plot.data[0].length - 1));
    this.#selectedX = plot.data[0][index];
    plot.setCursor({ left: plot.valToPos(this.#selectedX, "x"), top: 0 });
    const values = plot.series.slice(1).map(({ label }, lineIndex) => {
      const value = plot.data[lineIndex + 1][index];
      return [
        " · ",
        createElement("bdi", {}, `${label}`),
        ": ",
        value == null ? UNKNOWN : formatInteger(Math.round(value)),
      ];
    });
    patchChildren(this.#valuesNode, [this.options.formatX(plot.data[0][index]), values]);
  }

  #clearSelection() {
    this.#selectedX = undefined;
    this.#plot?.setCursor({ left: -10, top: -10 });
    patchChildren(this.#valuesNode, null);
  }

  #getSize() {
    return { width: this.node.clientWidth, height: this.options.height };
  }

  /**
   * @param {ChartLine[]} lines
   * @returns {uPlot.Options}
   */
  #buildPlotOptions(lines) {
    const { formatX } = this.options;
    const font = `12px ${getComputedStyle(document.body).fontFamily}`;
    const axis = {
      font,
      stroke: createColorGetter("--muted"),
      ticks: { show: false },
      incrs: INTEGER_TICK_STEPS,
    };
    return {
      ...this.#getSize(),
      padding: [10, 40, 0, 0],
      cursor: { y: false, drag: { x: false, y: false } },
      scales: {
        x: {
          time: false,
          range: (_, min, max) => (min === max ? [min - 1, max + 1] : [min, max]),
        },
        y: { range: (_, min, max) => [0, Math.max(1, max * 1.08)] },
      },
      axes: [
        {
          ...axis,
          size: 28,
          space: 88,
          grid: { show: false },
          values: (_, ticks) => ticks.map(formatX),
        },
        {
          ...axis,
          size: 44,
          space: 36,
          grid: { stroke: createColorGetter("--border"), width: 1 },
          values: (_, ticks) => ticks.map(formatCompact),
        },
      ],
      series: [
        { label: " ", value: (_, value) => (value == null ? "" : formatX(value)) },
        ...lines.map((line, index) =>
          buildSeries(line, createColorGetter(`--series-${index + 1}`), lines.length === 1),
        ),
      ],
    };
  }
}

/**
 * @param {ChartLine} line
 * @param {() => string} stroke
 * @param {boolean} isOnlyLine
 * @returns {uPlot.Series}
 */
function buildSeries({ label }, stroke, isOnlyLine) {
  return {
    label,
    stroke,
    width: 2,
    fill: isOnlyLine ? () => `${stroke()}22` : undefined,
    paths: uPlot.paths.spline?.(),
    points: { show: (plot) => plot.data[0].length === 1, size: 8, fill: stroke },
    value: (_, value) => (value == null ? "" : formatInteger(Math.round(value))),
  };
}
