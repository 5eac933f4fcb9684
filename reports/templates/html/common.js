// What the report's scripts share. They run in the order that reports/print/html.c gives.
"use strict";

/**
 * A figure is that of reports/print/plot.h, with the ends of each axis given.
 * @typedef {{x: number, y: number, low?: number, high?: number, label?: string, value?: Point, item?: number}} Point
 *     `value` is what the point stands for, where that is not where it is drawn. `item` is its case in the explorer.
 * @typedef {{kind: string, style: number, label?: ?string, points: Point[]}} Trace
 * @typedef {{label: ?string, scale: string, low: number, high: number}} Axis
 * @typedef {{title?: ?string, x: Axis, y: Axis, traces: Trace[]}} Panel
 * @typedef {{across: number, height: number, panels: Panel[]}} Figure  The height is of one row, in cm.
 */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/**
 * A new element. Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Object<string, *>} [properties]
 * @param {...(Node|string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(properties)) {
        if (/-|^role$/.test(name))
            made.setAttribute(name, value);
        else
            made[name] = value;
    }
    made.append(...children);
    return made;
}

/** @param {string} base  @param {number} exponent  @returns {string} */
function powerText(base, exponent) {
    return base + String(exponent).replace(/./g, (sign) => SUPERSCRIPTS[sign] ?? "⁻");
}

/** @param {number} value  @param {number} [digits]  @returns {string} */
function numberText(value, digits = 4) {
    const size = Math.abs(value);
    if (size === 0 || (size >= 1e-4 && size < 1e7)) {
        return String(Number(value.toPrecision(digits))).replace("-", "−");
    }
    const [mantissa, exponent] = value.toExponential(digits - 1).split("e").map(Number);
    return powerText(mantissa === 1 ? "10" : `${numberText(mantissa, digits)}×10`, exponent);
}

/**
 * @template T, K
 * @param {Iterable<T>} items
 * @param {function(T): K} keyOf
 * @returns {Map<K, T[]>}
 */
function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key).push(item);
    }
    return groups;
}
