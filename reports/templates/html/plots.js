// Draws a figure with Chart.js, and answers the pointer and the keyboard.
"use strict";

const PIXELS_PER_CM = 54;
const HELP = "Drag to zoom. Keys: arrows for values, + and − to zoom, 0 for all.";

Object.assign(Chart.defaults, {animation: false, maintainAspectRatio: false, color: "#333"});
Chart.defaults.font.family = "system-ui, sans-serif";

/**
 * @param {Panel} panel  @param {Trace} trace  @param {Point} drawn
 * @returns {string[]} what a reader is told of a point
 */
function describePoint(panel, trace, drawn) {
    const {x, y, low, high, label} = drawn.value ?? drawn;
    const tick = panel.traces.find((other) => other.kind === "ticks")?.points.find((other) => other.x === x);
    const range = low < high ? ` (${numberText(low)} to ${numberText(high)})` : "";
    return [
        trace.label,
        label,
        panel.x.scale !== "none" && `${panel.x.label ?? "x"}: ${tick?.label ?? axisText(panel.x, x, 6)}`,
        panel.y.scale !== "none" && `${panel.y.label ?? "y"}: ${numberText(y)}${range}`,
    ].filter(Boolean);
}

/** One panel on its canvas. */
class PanelView {
    /**
     * @param {Panel} panel
     * @param {HTMLCanvasElement} canvas  in the document
     * @param {{hidden: Set<string>, readout: HTMLElement, pick?: function(Point): void}} figure
     */
    constructor(panel, canvas, figure) {
        this.panel = panel;
        this.figure = figure;
        this.traces = panel.traces.filter((trace) => trace.kind in MARKS);
        /** @type {?{datasetIndex: number, index: number}} the point that the keyboard is on */
        this.cursor = null;
        const labelled = panel.traces.some((trace) => ["titles", "labels"].includes(trace.kind));
        const label = ({datasetIndex: trace, dataIndex: index}) =>
            describePoint(panel, this.traces[trace], this.pointOf(trace, index));
        this.chart = new Chart(canvas, {
            type: "scatter",
            data: {datasets: this.traces.map(datasetOf)},
            plugins: [annotations(() => panel.traces.filter((trace) => !figure.hidden.has(trace.label)))],
            options: {
                layout: {autoPadding: false, padding: {top: labelled ? 20 : 8, right: 8}},
                scales: {
                    x: scaleOptions(panel.x, panel.traces.find((trace) => trace.kind === "ticks")?.points),
                    y: scaleOptions(panel.y)
                },
                interaction:
                    {mode: "nearest", intersect: this.traces.some((trace) => trace.kind === "stack")},
                plugins: {
                    legend: {display: false},
                    tooltip:
                        {displayColors: false, filter: (_, i) => i < 3, callbacks: {title: () => "", label}}
                },
            },
        });
        canvas.onkeydown = (event) => this.press(event);
        canvas.onpointerdown = (event) => this.drag(event);
        canvas.ondblclick = () => this.reset();
        canvas.onblur = () => this.moveTo(null);
    }

    /** @param {number} trace  @param {number} index  @returns {Point} */
    pointOf(trace, index) {
        return this.traces[trace].points[index];
    }

    /** Shows and hides series as the legend says. */
    refresh() {
        this.traces.forEach((trace, i) =>
                                this.chart.setDatasetVisibility(i, !this.figure.hidden.has(trace.label)));
        this.chart.update();
    }

    reset() {
        resetZoom(this.chart, this.panel);
    }

    /** Zooms about the cursor, or else the middle. @param {number} factor  1 only moves the view */
    zoom(factor) {
        const {left, top, width, height} = this.chart.chartArea;
        const {x, y} = this.cursor
                           ? this.chart.getDatasetMeta(this.cursor.datasetIndex).data[this.cursor.index]
                           : {x: left + width / 2, y: top + height / 2};
        const about = (middle, length) => [middle - length / factor / 2, middle + length / factor / 2];
        zoomTo(this.chart, this.panel, {x: about(x, width), y: about(y, height)});
        this.moveTo(this.cursor);
    }

    /** @param {?{datasetIndex: number, index: number}} cursor */
    moveTo(cursor) {
        this.cursor = cursor;
        this.chart.setActiveElements(cursor ? [cursor] : []);
        this.chart.tooltip.setActiveElements(cursor ? [cursor] : [], {x: 0, y: 0});
        this.chart.update();
        const trace = this.traces[cursor?.datasetIndex];
        const lines = trace ? describePoint(this.panel, trace, trace.points[cursor.index]) : [];
        this.figure.readout.textContent = lines.join(" · ");
    }

    /** Goes along a series, or on to another. @param {number} points  @param {number} series */
    step(points, series) {
        const shown = [...this.traces.keys()].filter((i) => this.chart.isDatasetVisible(i));
        if (!shown.length) return;
        const place = this.cursor ? shown.indexOf(this.cursor.datasetIndex) + series : 0;
        const datasetIndex = shown.at(place % shown.length);
        const last = this.traces[datasetIndex].points.length - 1;
        const index = Math.min(Math.max((this.cursor?.index ?? -1) + points, 0), last);
        this.moveTo({datasetIndex, index});
        if (!this.chart.isPointInArea(this.chart.getDatasetMeta(datasetIndex).data[index])) this.zoom(1);
    }

    /** @param {?{datasetIndex: number, index: number}} [chosen] */
    pick(chosen) {
        if (chosen) this.figure.pick?.(this.pointOf(chosen.datasetIndex, chosen.index));
    }

    /** @param {KeyboardEvent} event */
    press(event) {
        const action = {
            "ArrowRight": () => this.step(1, 0),
            "ArrowLeft": () => this.step(-1, 0),
            "ArrowDown": () => this.step(0, 1),
            "ArrowUp": () => this.step(0, -1),
            "Home": () => this.step(-Infinity, 0),
            "End": () => this.step(Infinity, 0),
            "+": () => this.zoom(2),
            "=": () => this.zoom(2),
            "-": () => this.zoom(0.5),
            "0": () => this.reset(),
            "Escape": () => this.moveTo(null),
            "Enter": () => this.pick(this.cursor),
        }[event.key];
        if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
        event.preventDefault();
        action();
    }

    /** A drag zooms to its box, or along one axis if the box is thin. A click picks. @param {PointerEvent} start */
    drag(start) {
        if (start.button !== 0) return;
        const {canvas, chartArea: area} = this.chart, box = element("div", {className: "selection"});
        const span = (from, to, ...whole) =>
            (Math.abs(to - from) < 8 ? whole : [Math.min(from, to), Math.max(from, to)]);
        const ends = (event) => {
            const {left, top} = canvas.getBoundingClientRect();
            return {
                x: span(start.clientX - left, event.clientX - left, area.left, area.right),
                y: span(start.clientY - top, event.clientY - top, area.top, area.bottom)
            };
        };
        const moved = (event) =>
            Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) >= 12;
        const dragging = new AbortController(), options = {signal: dragging.signal};
        const finish = () => {
            dragging.abort();
            box.remove();
        };
        addEventListener("pointermove", (event) => {
            const {x, y} = ends(event);
            box.style.cssText =
                `left:${x[0]}px; top:${y[0]}px; width:${x[1] - x[0]}px; height:${y[1] - y[0]}px`;
            if (moved(event)) canvas.after(box);
        }, options);
        addEventListener("pointerup", (event) => {
            finish();
            if (moved(event))
                zoomTo(this.chart, this.panel, ends(event));
            else
                this.pick(
                    this.chart.getElementsAtEventForMode(event, "nearest", {intersect: false}, false)[0]);
        }, options);
        addEventListener("pointercancel", finish, options);
    }
}

/**
 * A button for each name, which hides its series in every panel.
 * @param {Figure} figure  @param {Set<string>} hidden  @param {PanelView[]} views
 * @returns {HTMLElement}
 */
function legendOf(figure, hidden, views) {
    const named = figure.panels.flatMap((panel) => panel.traces).filter((trace) => trace.label);
    const buttons = Array.from(groupBy(named, (trace) => trace.label), ([label, [trace]]) => {
        const button = element("button", {type: "button", title: "Hide or show", "aria-pressed": true},
                               keyOf(trace), label);
        button.onclick = () => {
            if (!hidden.delete(label)) hidden.add(label);
            button.setAttribute("aria-pressed", String(!hidden.has(label)));
            for (const view of views) view.refresh();
        };
        return button;
    });
    return element("div", {className: "legend", role: "group", "aria-label": "Series"}, ...buttons);
}

/** @param {PanelView[]} views  @param {HTMLElement} readout  @returns {HTMLElement} */
function toolsOf(views, readout) {
    const tool = (text, title, act) => element(
        "button", {type: "button", title, "aria-label": title, onclick: () => views.forEach(act)}, text);
    return element("div", {className: "tools"}, readout, tool("+", "Zoom in", (view) => view.zoom(2)),
                   tool("−", "Zoom out", (view) => view.zoom(0.5)),
                   tool("Reset", "Reset the zoom", (view) => view.reset()));
}

/**
 * Puts a figure at the start of `host`, and gives the function that then draws it. Placing all figures before
 * drawing any lets the browser lay the page out once.
 * @param {HTMLElement} host
 * @param {Figure} figure
 * @param {function(Point): void} [pick]  called with a point that is clicked
 * @returns {function(): void}
 */
function placeFigure(host, figure, pick) {
    const shared = {hidden: new Set(), readout: element("output", {"data-help": HELP}), pick}, views = [];
    const grid = element("div", {className: "panels"});
    grid.style.setProperty("--across", String(Math.min(figure.across, figure.panels.length)));
    grid.style.setProperty("--height", `${figure.height * PIXELS_PER_CM}px`);
    const canvases = figure.panels.map(({title, x, y}) => {
        const name = [title, y.label && `${y.label} against ${x.label}`, HELP].filter(Boolean).join(". ");
        const canvas = element("canvas", {tabIndex: 0, role: "application", "aria-label": name});
        grid.append(
            element("div", {}, element("p", {}, title ?? ""), element("div", {className: "frame"}, canvas)));
        return canvas;
    });
    host.prepend(grid, legendOf(figure, shared.hidden, views), toolsOf(views, shared.readout));
    return () => figure.panels.forEach((panel, i) => views.push(new PanelView(panel, canvases[i], shared)));
}
