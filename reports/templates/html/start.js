// Brings the page to life.
"use strict";

{
    const wide = matchMedia("(min-width: 72rem)");
    wide.onchange = () => (document.querySelector("nav details").open = wide.matches);
    wide.onchange();

    document.querySelectorAll("table").forEach(animateTable);
    const placed = Array.from(document.querySelectorAll(".plot-data"),
        (data) => placeFigure(data.parentElement, JSON.parse(data.textContent)));
    for (const draw of placed) draw();

    const data = document.querySelector(".explorer-data");
    if (data) new Explorer(JSON.parse(data.textContent));
}
