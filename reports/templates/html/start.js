// Brings the page to life. What is in view is drawn at once, and the rest while the reader begins.
"use strict";

/** @returns {{host: HTMLElement, draw: function(): void}[]} what is still to be drawn, in order */
function prepare() {
    const wide = matchMedia("(min-width: 72rem)");
    const fold = () => document.querySelector("nav details").toggleAttribute("open", wide.matches);
    wide.onchange = fold;
    fold();

    document.querySelectorAll("table").forEach(animateTable);
    const jobs = Array.from(document.querySelectorAll(".plot-data"),
                            ({parentElement: host, textContent}) =>
                                ({host, draw: placeFigure(host, JSON.parse(textContent))}));
    const host = document.getElementById("explore");
    if (!host) return jobs;
    host.hidden = false;
    const explorer = {
        host,
        draw: () => new Explorer(JSON.parse(document.querySelector(".explorer-data").textContent))
    };
    return location.hash.startsWith("#explore") ? [explorer, ...jobs] : [...jobs, explorer];
}

async function drawAll() {
    const jobs = prepare();
    addEventListener("beforeprint", () => jobs.splice(0).forEach((job) => job.draw()));
    const isInView = ({host}) => {
        const {top, bottom} = host.getBoundingClientRect();
        return top < innerHeight && bottom > 0;
    };
    while (jobs.length) {
        jobs.splice(Math.max(jobs.findIndex(isInView), 0), 1)[0].draw();
        if (!jobs.some(isInView)) await new Promise((resolve) => setTimeout(resolve));
    }
}

/** @type {Promise<void>} kept when all is drawn */
const drawn = drawAll();
