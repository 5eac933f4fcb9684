// The explorer: every case of the report's runs. Its view is kept in the address, after "#explore?".
"use strict";

/**
 * The rows of explorer.sql. `device`, `run` and `item` are places in `devices`, `runs` and `cases`; runs are in order
 * of time.
 * @typedef {Object} ExplorerData
 * @property {Object<string, string>} phases  what each means
 * @property {{name: string, card: string, version: string, reference: number}[]} devices
 *     Those that differ only in version have one `card`.
 * @property {{short: string, label: ?string, date: ?string}[]} runs
 * @property {{name: string, kind: string, precision: string, points: number, family: string}[]} cases
 * @property {{device: number, run: number, phase: string, list: string, items?: Int32Array}[]} times
 *     The list has "ITEM TIME LAUNCH LAUNCH..." for each case, between semicolons. The time is in ms as the report
 *     words it, and the launches are in µs. `items` is read from it when first needed.
 * @property {{device: number, run: number, item: number, status: string, message: ?string}[]} failures
 * @property {{most: number, runs: number}[]} cuts  one row if something was left out for want of room
 *
 * @typedef {{device: number, run: number, item: number, text: string, launches: number[], ms?: number,
 *            low?: number, high?: number, message?: ?string}} Result  A case in one run. A failure has no `ms`.
 * @typedef {{devices: number[], kind: string, precision: string, phase: string, item: number}} View
 */

const USUAL_PHASES = ["execute", "execute_first", "published_total"];
const MOST_DEVICES_AT_FIRST = 7;
const MOST_POINTS_JOINED = 60;

/** @param {string} entry  of a list of times  @param {number} device  @param {number} run  @returns {Result} */
function readResult(entry, device, run) {
    const [item, text, ...times] = entry.split(" ");
    const launches = times.map((time) => (time ? Number(time) / 1000 : NaN));
    const sorted = launches.filter(isFinite).sort((a, b) => a - b), middle = (sorted.length - 1) / 2;
    const ms = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
    return {device, run, item: Number(item), text, launches, ms, low: sorted[0], high: sorted.at(-1)};
}

/** @param {string} text  @param {number} [number]  @returns {HTMLElement} */
function numberCell(text, number) {
    return element("td", {className: "number", ...(isFinite(number) && {"data-n": number})}, text);
}

/** @param {Result} result  @param {number} count  @returns {HTMLElement[]} its time, its spread and `count` launches */
function resultCells({text, ms, low, high, launches}, count) {
    const spread = launches.filter(isFinite).length > 1 ? (50 * (high - low)) / ms : NaN;
    const cell = (number, shown) => numberCell(isFinite(number) ? shown(number) : "–", number);
    return [
        numberCell(text, ms), cell(spread, (percent) => percent.toFixed(1)),
        ...Array.from({length: count}, (_, i) => cell(launches[i] ?? NaN, (time) => time.toPrecision(5)))
    ];
}

/**
 * @param {HTMLElement} host
 * @param {string} caption
 * @param {string[]} titles
 * @param {number} texts  how many of the first columns are text
 * @param {(HTMLElement|string)[][]} rows
 * @returns {HTMLTableElement}
 */
function addTable(host, caption, titles, texts, rows) {
    const head =
        titles.map((title, i) => element("th", {scope: "col", className: i < texts ? "" : "number"}, title));
    const body = element("tbody");
    for (const row of rows) {
        body.append(element(
            "tr", {}, ...row.map((cell) => (typeof cell === "string" ? element("td", {}, cell) : cell))));
    }
    const table = element("table", {}, element("thead", {}, element("tr", {}, ...head)), body);
    const scroller = element("div", {className: rows.length > 15 ? "scroller tall" : "scroller"}, table);
    host.append(element("figure", {}, element("figcaption", {}, caption), scroller));
    animateTable(table);
    return table;
}

/** @param {HTMLElement} host  @param {string} caption  @param {Panel} panel  @param {function(Point): void} [pick] */
function addPlot(host, caption, panel, pick) {
    const figure = host.appendChild(element("figure", {}, element("figcaption", {}, caption)));
    placeFigure(figure, {across: 1, height: pick ? 7 : 4.5, panels: [panel]}, pick)();
}

/** @param {Trace[]} traces  @param {string} xLabel  @param {string} xScale  @returns {Panel} with times up it */
function timePanel(traces, xLabel, xScale) {
    const points = traces.filter((trace) => trace.kind in MARKS).flatMap((trace) => trace.points);
    return {
        x: fitAxis(xLabel, xScale, points.map((point) => point.x)),
        y: fitAxis("Time (ms)", "log", points.flatMap(({y, low, high}) => [y, low ?? y, high ?? y])),
        traces
    };
}

/** @param {HTMLElement} host */
function empty(host) {
    for (const canvas of host.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
    host.replaceChildren();
}

class Explorer {
    /** @param {ExplorerData} data */
    constructor(data) {
        this.data = data;
        this.section = document.getElementById("explore");
        this.form = this.section.querySelector("form");
        this.link = /** @type {HTMLAnchorElement} */ (document.getElementById("explore-link"));
        this.boxes =
            data.devices.map((_, i) => element("input", {type: "checkbox", name: "device", value: i}));
        document.getElementById("explore-devices")
            .append(...this.boxes.map((box, i) => element("label", {}, box, data.devices[i].name)));
        for (const {most, runs} of data.cuts) {
            const oldest = runs ? `, and the ${runs} oldest runs are left out` : "";
            const text = `The explorer holds ${most.toLocaleString("en")} times. ` +
                         `A case that was measured again keeps only its main phase${oldest}. ` +
                         "Report fewer runs to see them.";
            this.form.before(element("p", {className: "box"}, text));
        }
        this.form.onchange = () => this.choose(this.readForm());
        addEventListener("hashchange", () => this.follow());
        if (!this.follow()) this.show(this.readAddress(""));
    }

    /** Shows the view of the address, if it has one. @returns {boolean} */
    follow() {
        const query = /^#explore\?(.*)/.exec(location.hash);
        if (query) {
            this.show(this.readAddress(query[1]));
            this.section.scrollIntoView();
        }
        return Boolean(query);
    }

    /** @param {View} view */
    choose(view) {
        this.show(view);
        history.replaceState(null, "", this.link.hash);
    }

    /** @param {string} name  @returns {HTMLSelectElement} */
    menu(name) {
        return /** @type {HTMLSelectElement} */ (this.form.elements.namedItem(name));
    }

    /** @returns {View} */
    readForm() {
        const [kind, precision, phase, item] =
            ["kind", "precision", "phase", "case"].map((name) => this.menu(name));
        return {
            devices: [...this.boxes.keys()].filter((i) => this.boxes[i].checked),
            kind: kind.value,
            precision: precision.value,
            phase: phase.value,
            item: Number(item.value)
        };
    }

    /** Names that the report lacks give way to the usual choice. @param {string} query  @returns {View} */
    readAddress(query) {
        const {devices, cases, times, failures} = this.data, given = new URLSearchParams(query);
        const named = [...devices.keys()].filter((i) => given.getAll("device").includes(devices[i].name));
        const newest = new Map([...failures, ...times].map(({device}) => [devices[device].card, device]));
        const usual = [...(devices.length > MOST_DEVICES_AT_FIRST ? newest.values() : devices.keys())]
                          .sort((a, b) => a - b)
                          .slice(0, MOST_DEVICES_AT_FIRST);
        const item = cases.findIndex(({name}) => name === given.get("case"));
        return {
            devices: named.length ? named : usual,
            kind: given.get("kind") ?? cases[item]?.kind,
            precision: given.get("precision") ?? cases[item]?.precision,
            phase: given.get("phase"),
            item
        };
    }

    /** @param {View} view  @returns {string} */
    addressOf({devices, kind, precision, phase, item}) {
        const query =
            new URLSearchParams(devices.map((device) => ["device", this.data.devices[device].name]));
        for (const [name, value] of Object.entries(
                 {kind, precision, phase, case: this.data.cases[item]?.name})) {
            if (value) query.append(name, value);
        }
        return `#explore?${query}`;
    }

    /**
     * Fills a menu, and gives its choice: the first of `wishes` that it has, or else its first value.
     * @template T
     * @param {string} name  @param {Iterable<T>} offered  @param {T[]} wishes  @param {function(T): string} [textOf]
     * @returns {T}
     */
    offer(name, offered, wishes, textOf = String) {
        const values = [...new Set(offered)],
              chosen = wishes.find((wish) => values.includes(wish)) ?? values[0];
        this.menu(name).replaceChildren(
            ...values.map((value) => new Option(textOf(value), String(value), false, value === chosen)));
        return chosen;
    }

    /** @param {number[]} devices  @param {string} phase  @returns {Result[]} oldest first, with the failures */
    resultsOf(devices, phase) {
        const wanted = ({device}) => devices.includes(device);
        const timed = this.data.times.filter((row) => wanted(row) && row.phase === phase)
                          .flatMap(({device, run, list}) =>
                                       list.split(";").map((entry) => readResult(entry, device, run)));
        const failed =
            this.data.failures.filter(wanted).map((row) => ({...row, text: row.status, launches: []}));
        return [...timed, ...failed].sort((a, b) => a.run - b.run);
    }

    /**
     * The cases that some devices tried, each with its newest run on each of them.
     * @param {number[]} devices
     * @returns {Map<number, Map<number, number>>} by item and then by device
     */
    newestRuns(devices) {
        const newest = new Map();
        const note = (item, {device, run}) => {
            if (!newest.has(item)) newest.set(item, new Map());
            newest.get(item).set(device, Math.max(newest.get(item).get(device) ?? 0, run));
        };
        for (const row of this.data.times.filter(({device}) => devices.includes(device))) {
            row.items ??= Int32Array.from(row.list.split(";"), (entry) => parseInt(entry, 10));
            for (const item of row.items) note(item, row);
        }
        for (const row of this.data.failures.filter(({device}) => devices.includes(device)))
            note(row.item, row);
        return newest;
    }

    /** Each menu offers only what the choices before it have. @param {View} wish */
    show(wish) {
        const {cases, times, phases} = this.data, {devices} = wish, newest = this.newestRuns(devices);
        this.boxes.forEach((box, i) => (box.checked = devices.includes(i)));
        const tried = [...newest.keys()].sort((a, b) => a - b);
        const kind = this.offer("kind", tried.map((i) => cases[i].kind), [wish.kind]);
        const ofKind = tried.filter((i) => cases[i].kind === kind);
        const precision =
            this.offer("precision", ofKind.map((i) => cases[i].precision), [wish.precision, "single"]);
        const chosen = new Set(ofKind.filter((i) => cases[i].precision === precision));
        const timed = new Set(
            times.filter((row) => devices.includes(row.device) && row.items.some((i) => chosen.has(i)))
                .map((row) => row.phase));
        const phase = this.offer("phase", Object.keys(phases).filter((name) => timed.has(name)),
                                 [wish.phase, ...USUAL_PHASES]);
        const results =
            this.resultsOf(devices, phase)
                .filter(({item, device, run}) => chosen.has(item) && newest.get(item).get(device) === run)
                .sort((a, b) => a.item - b.item || a.device - b.device);
        const item =
            this.offer("case", results.map((result) => result.item), [wish.item], (i) => cases[i].name);

        const view = {devices, kind, precision, phase, item}, overview = this.addressOf({...view, item: -1});
        this.link.href = this.addressOf(view);
        if (overview !== this.overview) this.showOverview(view, results);
        this.overview = overview;
        this.showCase(view, results.filter((result) => result.item === item));
    }

    /** @param {number} device  @returns {{label: string, style: number}} */
    seriesOf(device) {
        const {name, reference} = this.data.devices[device];
        return {label: name, style: (device % palette.solid) + 1 + reference * palette.solid};
    }

    /** @param {View} view  @param {Result[]} results */
    showOverview({devices, phase}, results) {
        const host = document.getElementById("explore-overview"), {cases} = this.data;
        empty(host);
        if (!results.length) return host.append(element("p", {}, "Choose a device."));
        const pick = (/** @type {{item?: number}} */ {item}) => {
            this.choose({...this.readForm(), item});
            document.getElementById("explore-case").scrollIntoView();
        };
        const timed = results.filter(({ms}) => ms > 0).sort((a, b) => a.device - b.device);
        const families = groupBy(timed, ({device, item}) => `${device} ${cases[item].family}`);
        const traces = Array.from(families.values(), (members) => {
            const points = members.map(({item, ms, low, high}) => {
                const point = {x: Math.log2(cases[item].points), y: ms, low, high};
                return {...point, item, value: {...point, label: cases[item].name}};
            });
            const joined =
                points.length <= MOST_POINTS_JOINED && new Set(points.map(({x}) => x)).size === points.length;
            return {...this.seriesOf(members[0].device), kind: joined ? "lines" : "points", points};
        });
        if (traces.length) {
            const caption =
                `${this.data.phases[phase]} (${phase}), for a whole batch. Bars span the launches.`;
            addPlot(host, `${caption} Click a point for its case.`,
                    timePanel(traces, "Length N (points)", "length"), pick);
        }
        const byItem = groupBy(results, ({item}) => item);
        const columns = devices.filter((device) => results.some((result) => result.device === device));
        const rows = Array.from(
            byItem,
            ([item, members]) => [element("td", {className: "case", "data-n": item}, cases[item].name),
                                  ...columns
                                      .map((device) => members.find((member) => member.device === device) ??
                                                       {text: "–", ms: NaN})
                                      .map(({text, ms}) => numberCell(text, ms)),
        ]);
        const titles = ["Case", ...columns.map((device) => this.data.devices[device].name)];
        addTable(host, "The same times, in ms. Click a case, or choose it above.", titles, 1, rows).onclick =
            ({target}) => {
                if (target instanceof HTMLElement && target.matches(".case"))
                    pick({item: Number(target.dataset.n)});
            };
    }

    /** @param {HTMLElement} host  @param {string} caption  @param {string} title  @param {Result[]} results
     *  @param {function(Result): string} nameOf */
    addResults(host, caption, title, results, nameOf) {
        const count = results.reduce((most, {launches}) => Math.max(most, launches.length), 0);
        const failed = results.some(({message}) => message);
        const titles = [title, "Run", "Date", ...(failed ? ["Message"] : [])];
        const numbers = ["Time (ms)", "± (%)", ...Array.from({length: count}, (_, i) => `Launch ${i + 1}`)];
        addTable(host, caption, [...titles, ...numbers], titles.length, results.map((result) => {
            const {short, label, date} = this.data.runs[result.run];
            const texts =
                [nameOf(result), label ? `${short} ${label}` : short, date ?? "–", result.message ?? ""];
            return [...texts.slice(0, titles.length), ...resultCells(result, count)];
        }));
    }

    /** @param {View} view  @param {Result[]} results  its newest on each device */
    showCase({devices, phase, item}, results) {
        const host = document.getElementById("explore-case"), all = this.data.devices;
        empty(host);
        if (!results.length) return;
        host.append(element("h3", {}, `${this.data.cases[item].name}${phase ? `: ${phase}` : ""}`));
        this.addResults(
            host,
            "The median of each launch, in ms. The time is their median, and its spread half their range.",
            "Device", results, ({device}) => all[device].name);

        const cards = new Set(devices.map((device) => all[device].card));
        const past = this.resultsOf([...all.keys()].filter((i) => cards.has(all[i].card)), phase)
                         .filter((result) => result.item === item);
        const histories =
            [...groupBy(past, ({device}) => all[device].card)].filter(([, runs]) => runs.length > 1);
        for (const [card, runs] of histories) this.showHistory(host, card, runs);
        if (!histories.length) {
            host.append(element("p", {className: "note"},
                                "No history: each device ran this case once in this report."));
        }
    }

    /** @param {HTMLElement} host  @param {string} card  @param {Result[]} results  oldest first */
    showHistory(host, card, results) {
        const {devices, runs} = this.data;
        const starts = [...results.keys()].filter((i) => results[i].device !== results[i - 1]?.device);
        const versions = [...new Set(results.map(({device}) => device))];
        const letterOf = ({device}) => String.fromCharCode(65 + (versions.indexOf(device) % 26));
        const nameOf = (result) => `${letterOf(result)}: ${devices[result.device].version}`;
        const traces = starts
                           .map((start, i) => ({
                                    kind: "lines",
                                    label: nameOf(results[start]),
                                    style: (versions.indexOf(results[start].device) % palette.solid) + 1,
                                    points: results.slice(start, starts[i + 1])
                                                .map(({run, ms, low, high}, j) => ({
                                                         x: start + j + 1,
                                                         y: ms,
                                                         low,
                                                         high,
                                                         label: [runs[run].short, runs[run].date].join(" ")
                                                     }))
                                                .filter(({y}) => y > 0),
                                }))
                           .filter(({points}) => points.length);
        const letters = starts.map((start, i) => ({
                                       x: (start + 1 + (starts[i + 1] ?? results.length)) / 2,
                                       y: 0,
                                       label: letterOf(results[start])
                                   }));
        const guides = [
            {kind: "events", style: 1, points: starts.slice(1).map((start) => ({x: start + 0.5, y: 0}))},
            {kind: "titles", style: 1, points: letters}
        ];
        host.append(element("h4", {}, `History on ${card}`));
        if (traces.length) {
            addPlot(host, "Each run in order of time. Dashed lines mark a change of library or driver.", {
                ...timePanel([...guides, ...traces], "", "count"),
                x: fitAxis("Run", "count", [1, results.length])
            });
        }
        this.addResults(host, "", "Version", results, nameOf);
    }
}
