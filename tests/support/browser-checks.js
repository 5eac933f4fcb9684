// Uses a report as a reader does, for tests/cli/html.bats. It logs only what is wrong, and then "done".
"use strict";

const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
const figureWith = (caption) =>
    all("figure").find((figure) => figure.querySelector("figcaption")?.textContent.includes(caption));
const column = (figure, i) =>
    all("tbody tr:not(.group):not([hidden])", figure).map((row) => row.cells[i].textContent);
const buttonOf = (figure, text) => all("button", figure).find((button) => button.textContent.includes(text));
const press = (target, key) => target.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
const pause = () => new Promise((resolve) => setTimeout(resolve, 200));
const menu = (name) => document.querySelector(`#explore select[name=${name}]`);

function same(what, actual, expected) {
    const [a, b] = [actual, expected].map((value) => JSON.stringify(value));
    if (a !== b) console.error(`${what}: ${a} is not ${b}`);
}

function enter(control, value, event) {
    control.value = value;
    control.dispatchEvent(new Event(event, {bubbles: true}));
}

function point(canvas, type, {x, y}) {
    const {left, top} = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent(type, {clientX: left + x, clientY: top + y, bubbles: true}));
}

const checks = {
    page() {
        same("requests", performance.getEntriesByType("resource"), []);
        same("width", document.documentElement.scrollWidth <= innerWidth, true);
        same("broken links",
             all("a")
                 .map((a) => a.getAttribute("href"))
                 .filter((href) => href !== "#top" && !document.getElementById(href.replace(/^#|\?.*/g, ""))),
             []);
        same("figures not drawn",
             all(".frame canvas").filter((canvas) => !(Chart.getChart(canvas)?.chartArea.width > 100)).length,
             0);
        same("figures", all(".frame canvas").length > 5, true);
    },

    text() {
        same("markup from a label", [window.attacked, all("img").length], [null, 0]);
        same("label",
             document.querySelector("main").innerText.includes(
                 "\x3c/script><img src=x onerror=attacked=1>\x3c!--"),
             true);
        same("name in a legend",
             all(".legend button").some((button) => button.textContent.includes("\x3c/script><b>&amp;")),
             true);
    },

    tables() {
        const figure = figureWith("The largest changes"), first = column(figure, 2),
              sort = buttonOf(figure, "Base");
        sort.click();
        same("least time first", column(figure, 2)[0], "17.50 µs");
        sort.click();
        same("most time first", column(figure, 2).slice(0, 3), ["1.608 ms", "1.605 ms", "805.0 µs"]);
        sort.click();
        same("the first order", column(figure, 2), first);
        enter(figure.querySelector("input"), "R2C 2^27", "input");
        same("filtered", column(figure, 2), ["1.605 ms", "1.608 ms"]);

        const steps = figureWith("GTX 670 (paper): each step");
        buttonOf(steps, "2²⁷").click();
        same("a section's numbers, and the total apart", column(steps, 8),
             ["0.001", "27.44", "109.4", "119.9", "612.7", "869.5"]);
    },

    plots() {
        const figure = figureWith("Time of the transform alone"),
              canvas = figure.querySelector(".frame canvas");
        const chart = Chart.getChart(canvas), span = () => chart.scales.x.max - chart.scales.x.min,
              whole = span();
        canvas.scrollIntoView();
        // Chart.js passes events on at the next frame, which a page with no screen may never get.
        chart._eventHandler({
            type: "mousemove",
            native: new MouseEvent("mousemove"),
            ...chart.getDatasetMeta(0).data[7].getCenterPoint()
        });
        same("hover", chart.tooltip.body[0].lines.slice(1).map((line) => line.split(" (1")[0]),
             ["Length N (points): 2²⁷", "Execute (ms): 1.926"]);

        press(canvas, "ArrowRight");
        press(canvas, "ArrowRight");
        same("keys", /2²¹ · Execute \(ms\): 0\.036 /.test(figure.querySelector("output").textContent),
             true);
        press(canvas, "+");
        same("zoom by key", span() < 0.51 * whole, true);
        buttonOf(figure, "Reset").click();
        same("reset", span(), whole);

        const at = (x) => ({x: chart.scales.x.getPixelForValue(x), y: 100});
        point(canvas, "pointerdown", at(22));
        point(canvas, "pointerup", at(24));
        same("zoom by dragging", [chart.scales.x.min, chart.scales.x.max].map(Math.round), [22, 24]);

        figure.querySelector(".legend button").click();
        same("hidden", chart.isDatasetVisible(0), false);
        figure.querySelector(".legend button").click();
        same("shown again", chart.isDatasetVisible(0), true);

        const ratios = figureWith("New over base");
        press(ratios.querySelector(".frame canvas"), "ArrowRight");
        same("a point drawn aside",
             /64 batch 4096.*: 2⁶ · .*: 1\.2/.test(ratios.querySelector("output").textContent), true);
    },

    async explorer() {
        enter(menu("kind"), "r2c", "change");
        const wanted = all("option", menu("case")).find((option) => option.text === "r2c 2²⁷ single out");
        enter(menu("case"), wanted.value, "change");
        const launches = () => figureWith("The median of each launch");
        same("times", column(launches(), 3), ["1.605", "1.926"]);
        same("launches", [5, 6, 7].map((i) => column(launches(), i)[1]), ["1.9260", "1.9221", "1.9299"]);
        const history =
            Chart.getChart(figureWith("Each run in order of time").querySelector(".frame canvas"));
        same("history", history.data.datasets.map(({data}) => data.map(({x}) => x)), [[1, 2, 3], [4, 5, 6]]);
        same("versions",
             all(".legend button", figureWith("Each run in order of time"))
                 .map((button) => button.textContent),
             ["A: cuFFT 12.0.0, driver 580.65.06", "B: cuFFT 12.0.0, driver 590.1"]);

        const link = location.hash;
        document.querySelector("#explore input").click();
        same("one device", column(launches(), 3), ["1.926"]);
        enter(menu("phase"), "upload", "change");
        same("another phase", column(launches(), 3)[0] !== "1.926" && location.hash.includes("phase=upload"),
             true);
        enter(menu("precision"), "double", "change");
        same("another precision",
             column(figureWith("The same times"), 0).every((name) => name.includes("double")), true);
        location.hash = link;
        await pause();
        same("the link", column(launches(), 3), ["1.605", "1.926"]);
    },

    opened() {
        same("the view of the address",
             [menu("phase").value, document.querySelector("#explore-case h3").textContent],
             ["execute", "r2c 2²⁰ single out: execute"]);
        same("a failure", column(figureWith("The same times"), 1).some((text) => /^[a-z]/.test(text)), true);
    },
};

async function check(...names) {
    await drawn;
    for (const name of names) await checks[name]();
    console.log("done");
}
