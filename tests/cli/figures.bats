#!/usr/bin/env bats
# The runs are made up, by known laws: see tests/support/made_up_run.c.
load common

make_up() {
    "$BUILD/tests/made-up-run" fftlab.db "$@"
}

@test "each figure stands alone in a column, and each table goes into another document" {
    make_up --name '=Жук "50%" <a&b> 中' --cases 80
    mkdir out
    echo mine >out/notes.txt
    fftlab report -o report.md --figures out
    [ "$(<out/notes.txt)" = mine ]
    grep -q '^figure-execute,Figure [0-9]*,"\?Time of the transform alone' out/index.csv

    for pdf in out/*.pdf; do
        [[ $(pdfinfo "$pdf") =~ Pages:\ +1.*size:\ +23[6-9][.0-9]*\ x ]]
        grep -q '<svg width="8.4cm"' "${pdf%.pdf}.svg"
        [ "$(wc -l <"${pdf%.pdf}.csv")" -gt 1 ]
    done
    [[ $(pdftotext out/figure-execute.pdf -) == *'Length N (points)'* ]]
    [[ $(pdffonts out/figure-execute.pdf) == *Oblique* && $(pdffonts out/figure-execute.pdf) != *'Type 3'* ]]
    grep -q '"50%" &lt;a&amp;b> 中' out/figure-execute.svg
    grep -q "^,\"'=Жук .*,lines,134217728,1.605,1.60179,1.60821,,Length N (points),Execute (ms)$" out/figure-execute.csv
    grep -q '^Execute,0.0175,±0.2%,' out/table-phase-times.csv
    [ "$(grep -c "^\"'=Жук" out/table-case-summary.csv)" -eq 4 ]
    awk -F , '$1 ~ /^Pageable/ && $3 == "stack" && $4 == "2²⁷" { sum += $5 } END { exit !(sum > 99.9 && sum < 100.1) }' \
        out/figure-job-shares.csv

    {
        printf '%s\n' '\documentclass{article}\usepackage{lmodern,booktabs,graphicx}\begin{document}'
        printf '\\begin{table}\\centering\\input{%s}\\end{table}\\clearpage\n' out/table-*.tex
        printf '%s\n' '\end{document}'
    } >paper.tex
    pdflatex -halt-on-error -interaction=nonstopmode paper.tex
    [[ $(pdftotext -layout paper.pdf - | tr -s ' ') == *'Total 254.0 261.1 290.9'* ]]
}

@test "a folder that cannot be made is refused before any work" {
    touch taken
    run -2 fftlab report --figures taken/out
    [[ $output == *'taken is not a folder'* ]]
    run -2 fftlab report --figures ''
}
