// The scales of reports/print/plot.h, for Chart.js.
"use strict";

/** @param {Axis} axis  @returns {boolean} */
function isLogarithmic(axis) {
    return ["log", "ratio", "binary"].includes(axis.scale);
}

/**
 * At most about `most` round numbers between two ends.
 * @param {number} low  @param {number} high  @param {number} most  @param {number} [least]  the smallest step
 * @returns {number[]}
 */
function roundNumbers(low, high, most, least = 0) {
    const rough = Math.max((high - low) / most, least), decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= rough * 0.999);
    const first = Math.ceil(low / step - 1e-9);
    return Array.from({length: Math.floor(high / step + 1e-9) - first + 1}, (_, i) => (first + i) * step);
}

/**
 * @param {Axis} axis  with the ends that are in view
 * @param {number} most
 * @returns {number[]}
 */
function tickValues(axis, most) {
    const {scale, low, high} = axis;
    if (scale === "length" && high - low < 1.5)
        return roundNumbers(2 ** low, 2 ** high, most / 2, 1).map(Math.log2);
    if (!isLogarithmic(axis) || high / low < 5) {
        return roundNumbers(low, high, most, scale === "length" || scale === "count" ? 1 : 0);
    }
    if (scale === "binary") return roundNumbers(Math.log2(low), Math.log2(high), most, 1).map((n) => 2 ** n);
    if (high / low > 100) return roundNumbers(Math.log10(low), Math.log10(high), most, 1).map((n) => 10 ** n);
    const decade = 10 ** Math.floor(Math.log10(low));
    return [1, 2, 5, 10, 20, 50, 100, 200, 500].map((n) => n * decade).filter((n) => n >= low && n <= high);
}

/** @param {Axis} axis  @param {number} value  @param {number} [digits]  @returns {string} */
function axisText(axis, value, digits) {
    if (axis.scale !== "length") return numberText(value, digits);
    return Number.isInteger(value) && value > 0 ? powerText("2", value) : String(Math.round(2 ** value));
}

/**
 * @param {Axis} axis
 * @param {Point[]} [named]  ticks that stand in place of its numbers
 * @returns {Object} the options of a scale
 */
function scaleOptions(axis, named) {
    return {
        type: isLogarithmic(axis) ? "logarithmic" : "linear",
        display: axis.scale !== "none",
        min: axis.low,
        max: axis.high,
        offset: false,
        title: {display: Boolean(axis.label), text: axis.label},
        grid: {display: !named, offset: false, color: "#e8e8e8", borderColor: "#555"},
        afterBuildTicks(scale) {
            const most = Math.max(scale.isHorizontal() ? scale.chart.width / 60 : scale.chart.height / 40, 4);
            const values = named ? named.map((tick) => tick.x).filter((x) => x >= scale.min && x <= scale.max)
                                 : tickValues({...axis, low: scale.min, high: scale.max}, most);
            scale.ticks = values.map((value) => ({value}));
        },
        ticks: {
            maxRotation: 0,
            callback: (value) => named?.find((tick) => tick.x === value)?.label ?? axisText(axis, value, 8),
        },
    };
}

/**
 * Shows the part of a chart between two pixels of each axis, as far as the panel reaches.
 * @param {Chart} chart
 * @param {Panel} panel
 * @param {{x: number[], y: number[]}} pixels
 */
function zoomTo(chart, panel, pixels) {
    for (const name of ["x", "y"]) {
        const ends = pixels[name].map((pixel) => chart.scales[name].getValueForPixel(pixel));
        const min = Math.max(Math.min(...ends), panel[name].low),
              max = Math.min(Math.max(...ends), panel[name].high);
        if (max - min > 1e-6 * Math.abs(max)) Object.assign(chart.options.scales[name], {min, max});
    }
    chart.update();
}

/** @param {Chart} chart  @param {Panel} panel */
function resetZoom(chart, panel) {
    for (const name of ["x", "y"])
        Object.assign(chart.options.scales[name], {min: panel[name].low, max: panel[name].high});
    chart.update();
}

/**
 * An axis round some values, for a figure that is made in the browser.
 * @param {string} label  @param {string} scale  @param {number[]} values
 * @returns {Axis}
 */
function fitAxis(label, scale, values) {
    const usable = scale === "log" ? values.filter((value) => value > 0) : values;
    const low = usable.reduce((a, b) => Math.min(a, b), usable[0] ?? 1),
          high = usable.reduce((a, b) => Math.max(a, b), low);
    const margin = Math.max((high / low) ** 0.08, 1.02);
    return scale === "log" ? {label, scale, low: low / margin, high: high * margin}
                           : {label, scale, low: low - 0.5, high: high + 0.5};
}
