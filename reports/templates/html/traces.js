// The kinds of trace of reports/print/plot.h. Chart.js draws the data, and a plug-in the bars of error and the guides.
"use strict";

/** @type {{colours: string[], solid: number, cited: number, guide: number}} */
const palette = JSON.parse(document.querySelector(".palette").textContent);

/** The marks of the kinds that are data: Chart.js's name, with "" for the style's own, and the radius. */
const MARKS = {
    points: ["", 3.5],
    lines: ["", 3.5],
    dots: ["circle", 2],
    rings: ["circle", 2.5],
    crosses: ["cross", 4],
    squares: ["rect", 4],
    curve: ["circle", 0],
    area: ["circle", 0],
    impulses: ["circle", 0],
    bars: ["rect", 0],
    stack: ["rect", 0],
};

/** @param {Trace} trace  @returns {boolean} */
function isFilled(trace) {
    return ["bars", "stack", "area"].includes(trace.kind);
}

/**
 * Series differ in mark and dash as well as in colour.
 * @param {Trace} trace
 * @returns {{colour: string, fill: string, dash: number[], pointStyle: string, rotation: number, radius: number}}
 */
function lookOf({kind, style}) {
    const shapes = ["circle", "rect", "triangle", "rectRot", "triangle"],
          place = (style - 1) % palette.solid % 5;
    const [mark, radius] = MARKS[kind] ?? ["line", 0];
    const cited = style >= palette.cited, colour = palette.colours[kind in MARKS ? style : palette.guide];
    return {
        colour,
        fill: kind === "rings" || (!mark && style > palette.solid) ? "#fff" : colour,
        dash: !(kind in MARKS)        ? [5, 4]
              : cited                 ? [[2, 4], [10, 4, 2, 4], [5, 4], []][style - palette.cited]
              : style > palette.solid ? [8, 5]
                                      : [],
        pointStyle: mark || (cited ? (style === palette.cited ? "crossRot" : "star") : shapes[place]),
        rotation: !mark && !cited && place === 4 ? 180 : 0,
        radius,
    };
}

/** @param {Trace} trace  of a kind in MARKS  @param {number} index  @returns {Object} */
function datasetOf(trace, index) {
    const {kind, points} = trace, look = lookOf(trace);
    const common = {order: -index, borderColor: look.colour, backgroundColor: look.colour};
    if (kind === "bars" || kind === "stack") {
        const data = points.map(({x, y, low}) => ({x, y: kind === "stack" ? [low, y] : y}));
        return {...common, order: 0, type: "bar", data, grouped: kind === "bars", maxBarThickness: 70};
    }
    return {
        ...common,
        data: points.map(({x, y}) => ({x, y})),
        backgroundColor: look.colour + "88",
        showLine: ["lines", "curve", "area"].includes(kind),
        fill: kind === "area" && "start",
        type: kind === "area" ? "line" : "scatter",
        borderWidth: kind === "area" ? 1 : 1.8,
        borderDash: look.dash,
        pointStyle: look.pointStyle,
        pointRotation: look.rotation,
        pointRadius: points.length > 200 ? Math.min(look.radius, 2.5) : look.radius,
        pointHoverRadius: 6,
        pointBorderWidth: 1.2,
        pointBackgroundColor: look.fill,
    };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{colour: string, dash: number[]}} look
 * @param {number[]} ends  x and y of one, and then of the other
 */
function strokeLine(pen, {colour, dash}, ...ends) {
    pen.strokeStyle = colour;
    pen.setLineDash(dash);
    pen.beginPath();
    pen.moveTo(ends[0], ends[1]);
    pen.lineTo(ends[2], ends[3]);
    pen.stroke();
}

/** @param {Chart} chart  @param {Trace} trace */
function drawLines({ctx: pen, chartArea: area, scales}, trace) {
    const X = (x) => scales.x.getPixelForValue(x);
    const Y = (y) => (y <= 0 && scales.y.type === "logarithmic" ? area.bottom : scales.y.getPixelForValue(y));
    const look = lookOf(trace), solid = {...look, dash: []}, kind = trace.kind;
    for (const {x, y, low, high} of trace.points) {
        if (kind === "levels")
            strokeLine(pen, look, area.left, Y(y), area.right, Y(y));
        else if (kind === "events")
            strokeLine(pen, look, X(x), area.top, X(x), area.bottom);
        else if (kind === "caps")
            strokeLine(pen, look, X(x - 0.5), Y(y), X(x + 0.5), Y(y));
        else if (kind === "impulses")
            strokeLine(pen, solid, X(x), Y(0), X(x), Y(y));
        else if (kind === "bands")
            pen.fillRect(area.left, Y(high), area.width, Y(low) - Y(high));
        else if (low < high && !isFilled(trace))
            strokeLine(pen, solid, X(x), Y(low), X(x), Y(high));
    }
}

/** Labels stay on the canvas. @param {Chart} chart  @param {Trace} trace */
function drawLabels({ctx: pen, chartArea: area, scales, width}, {kind, points}) {
    for (const point of ["titles", "labels", "notes", "points"].includes(kind) ? points : []) {
        const x = scales.x.getPixelForValue(point.x);
        const y = kind === "titles" ? area.top : scales.y.getPixelForValue(point.y);
        if (!point.label || x < area.left - 1 || x > area.right + 1 || y < area.top - 1 ||
            y > area.bottom + 1)
            continue;
        const above = kind === "titles" || kind === "labels";
        point.label.split(width < 500 && above && x < area.right - 20 ? /\n|, / : "\n")
            .reverse()
            .forEach((line, i) => {
                const length = pen.measureText(line).width;
                const left = above ? x - length / 2 : kind === "points" ? x + 8 : x;
                pen.fillText(line, Math.max(Math.min(left, width - length), area.left),
                             y - 14 * i - (above ? 11 : 0), width);
            });
    }
}

/**
 * @param {function(): Trace[]} shown
 * @returns {Object} a plug-in of Chart.js
 */
function annotations(shown) {
    return {
        id: "annotations",
        beforeDatasetsDraw(chart) {
            Chart.helpers.clipArea(chart.ctx, chart.chartArea);
            Object.assign(chart.ctx, {fillStyle: "#00000010", lineWidth: 1.2});
            for (const trace of shown()) drawLines(chart, trace);
            Chart.helpers.unclipArea(chart.ctx);
        },
        afterDatasetsDraw(chart) {
            chart.ctx.save();
            Object.assign(chart.ctx, {
                fillStyle: "#222",
                font: `12px ${Chart.defaults.font.family}`,
                textAlign: "left",
                textBaseline: "middle"
            });
            for (const trace of shown()) drawLabels(chart, trace);
            chart.ctx.restore();
        },
    };
}

/** The sample of a trace in a legend. @param {Trace} trace  @returns {HTMLCanvasElement} */
function keyOf(trace) {
    const key = element("canvas", {width: 56, height: 28, "aria-hidden": true});
    const pen = key.getContext("2d"), look = lookOf(trace);
    pen.scale(2, 2);
    Object.assign(pen, {fillStyle: look.fill, strokeStyle: look.colour, lineWidth: 1.6});
    if (isFilled(trace))
        pen.fillRect(8, 2, 16, 10);
    else if (!look.radius || trace.kind === "lines")
        strokeLine(pen, look, 0, 7, 28, 7);
    pen.setLineDash([]);
    Chart.helpers.drawPoint(pen, {...look, borderWidth: 1}, 14, 7);
    return key;
}
