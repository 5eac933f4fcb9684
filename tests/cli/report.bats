#!/usr/bin/env bats
# The runs are made up, by known laws: see tests/support/made_up_run.c.
load common

make_up() {
    "$BUILD/tests/made-up-run" "${ARCHIVE:-fftlab.db}" "$@"
}

# Renders, and leaves the PDF's words on one line in $text, and those before the contents in $front.
render() {
    fftlab report "$@"
    text=$(pdftotext -layout report.pdf - | tr -s ' \n' ' ')
    front=${text%% Contents *}
    [[ $text != *'??'* ]]
}

# A copy of the installation whose reference data is a made-up run.
use_made_up_reference() {
    local share=tree/share/fftlab
    mkdir -p tree/bin $share/configs/reference
    cp "$BUILD/bin/fftlab" tree/bin
    ln -s "$ROOT/reports/templates" $share
    cp "$ROOT/configs/reference/paper.sql" $share/configs/reference
    ARCHIVE=shipped.db make_up --day 9 --name Shipped --host elsewhere
    fftlab export --db shipped.db all --format json >$share/configs/reference/gpu.json
    PATH=$PWD/tree/bin:$PATH
}

@test "the paper's report states what the laws give" {
    make_up
    render
    [[ $front == *'227 points take 449 ms on Mock G100 80GB, against 870 ms on the paper'* ]]
    [[ $front == *'17.50 µs at 220 points and 1.605 ms at 227'* ]]
    [[ $front == *'134 times for the transform alone. That is against FFTW (16 threads, estimate planner, SIMD sse2 avx, not tuned)'* ]]
    [[ $front == *'The GPU pays from 225 points, even with the copies'*'one transform '*' from '*'25 at every length at every length'* ]]
    [[ $text == *'Total 254.0 261.1 290.9 294.5 403.7 429.3 620.5 1055'* ]]
    [[ $text == *'0.2500, bin 209715'*'0.2500, bin 26843545'* ]]
    [[ $text == *'depend on the length holds'*'with the length holds'*'length holds only if start-up is counted'* ]]
    [[ $front == *'own figures it holds'* ]]
    [[ $text == *'large lengths cannot be tested on this data'*'million points is overcome'* ]]
    [[ $text == *'size = 2^20..2^27'* && $text != *'(reference)'* && $text != *'Device by device'* ]]
    [ "$(pdfimages -list report.pdf | wc -l)" -eq 2 ]
    run ! grep 'Type 3' <(pdffonts report.pdf)
}

@test "page one says whether the GPU pays, and the terminal says the same" {
    make_up --extras --largest 27
    run -0 fftlab report --sections summary
    [ "${lines[0]}" = 'The GPU pays from 2²⁵ points, even with the copies' ]
    [ "${lines[-1]}" = 'Wrote report.pdf' ]
    [[ $output == *'No case failed'* && $output != *'What was measured'* ]]
    [[ $(pdftotext -l 1 -layout report.pdf - | tr -s ' \n' ' ') == *'The GPU pays'*'Pinned copies'*'Speed-up (times)'*'No case failed: all '* ]]
    words=$(pdftotext -layout report.pdf - | tr -s ' \n' ' ')
    [[ $words == *'Allocation time does not depend on the length holds'* && $words != *gnuplot* ]]
}

@test "the shipped report has a short main part, no table of dashes and no figure twice" {
    fftlab report shipped=h100
    local first
    first=$(pdftotext -layout -l 2 report.pdf - | sed -nE 's/^ *A +Limits, and the way to them[ .]+([0-9]+) .*/\1/p')
    ((first > 1 && first <= 12))
    fftlab report shipped=h100 -o report.md
    awk -F '|' '/^\|/ { if (++row > 2) for (i = 3; i < NF; i++) { cells++; dashes += $i == " – " }; next }
                { if (2 * dashes > cells) exit 1; row = cells = dashes = 0 }' report.md
    [ -z "$(grep -o '^\*\*Figure.*' report.md | cut -d ' ' -f 3- | sort | uniq -d)" ]
}

@test "two models have one ratio in every command, and name the report" {
    local ratio='NVIDIA H200 is 1.24 times as fast as NVIDIA H100 80GB HBM3, over 200 cases'
    run -0 fftlab compare --across-devices shipped=h100 shipped=h200 --pdf one.md
    [ "${lines[0]}" = "Across devices: $ratio" ]
    run -0 fftlab compare --across-devices shipped=h200 shipped=h100 --all
    [ "${lines[0]}" = "Across devices: $ratio" ]
    run -0 fftlab report shipped=h100 shipped=h200 -o two.md
    [ "${lines[0]}" = "$ratio" ]
    [[ $output == *'With pinned copies'*Energy*1.18*Memory*'79.18 GiB'*'139.8 GiB'* ]]
    for file in one.md two.md; do
        grep -qx '# H200 against H100 80GB HBM3' $file
        grep -qF "$ratio" $file
        run ! grep 'Ranking over the' $file
    done
}

@test "a card with one case in common is in no ranking" {
    make_up --day 1 --name One --no-cpu --largest 24
    make_up --day 2 --name Two --no-cpu --largest 24 --slowness 2
    make_up --day 3 --name Odd --no-cpu --largest 20 --slowness 0.5
    run -0 fftlab report all -o all.md
    [[ ${lines[0]} == 'One is the fastest of 2 GPUs' && $output == *'Over 5 shared cases'*'takes 2.00 times'* ]]
    grep -q 'Not ranked, for want of .*: Odd' all.md
    run -0 fftlab report device=One device=Odd -o two.md
    [[ $output != *'times as fast as'* && $output != *'shared case'* ]]
    grep -q 'no two of them passed more than one case in common' two.md
}

@test "the paper and its cards appear only where its transform was measured" {
    make_up --gpus 0 --largest 19 --cases 16
    fftlab report -o report.md
    run ! grep -i 'the paper\|GeForce\|K40' report.md
}

@test "a comparison's report takes a title and sections" {
    make_up --day 1 --no-cpu --largest 22 --driver 550
    make_up --day 2 --no-cpu --largest 22 --driver 560 --slowness 1.5
    run -1 fftlab compare driver=550 driver=560 --pdf one.md --title "May’s upgrade" --sections comparison
    [ "$(grep '^##\? ' one.md | paste -sd,)" = "# May’s upgrade,## 1 Comparison with the base" ]
    [[ $(sed '/^## /q' one.md) == *Regression*'r2c 2²²'*'+50'*'Driver: 550'*'Figure 1'* ]]
    run -2 fftlab compare driver=550 driver=560 --pdf two.md --sections comparisons
    [[ $output == *'--sections'*comparison* && ! -e two.md ]]
    run -2 fftlab compare driver=550 driver=560 --title Lost
    [[ $output == *'add --pdf'* ]]
}

@test "a suite of the lab's own leads with its cases" {
    make_up --largest 21 --cases 40
    fftlab report -o paper.md
    sql "UPDATE run SET suite_name = 'ours'"
    fftlab report -o ours.md
    grep -qx '## 1 Devices' paper.md
    grep -qx '## 1 Transform times' ours.md
    grep -q '^- On Mock G100 80GB, cuFFT takes from .* over 40.*cases' ours.md
    grep -qx '## A Limits, and the way to them' paper.md
    grep -qx '## [0-9]* Limits, and the way to them' ours.md
}

# shellcheck disable=SC2016 # the dollar is text
@test "a title and an author print as they were written" {
    make_up --largest 20
    render --title '100% \input{x} $a_b$ **c** <<d>>' --author 'Лаб & Co) #1' --sections devices
    [[ $text == '100% \input{x} $a_b$ **c** <<d>> Лаб & Co) #1 Run abc00001'* ]]
    [[ $(pdfinfo report.pdf) == *'100% \input{x} $a_b$ **c** <<d>>'*'Лаб & Co) #1'* ]]
}

@test "--sections leaves out the others with their appendix tables, but no warning" {
    make_up --gpus 5 --largest 23 --trouble
    fftlab report --sections 'Phases, method' -o some.md
    [ "$(grep '^## ' some.md | paste -sd,)" = '## 1 Each phase on its own,## 2 Method,## A Further tables' ]
    grep -q 'cases failed.*A failed case gives no time\.$' some.md
    grep -q '; the full report gives both' some.md
    run ! grep -E 'each step by length|\?\?|\(\)|How fast' some.md
    run -2 fftlab report --sections summary,speedups
    [[ $output == *'--sections'*speedup* ]]
    run -2 fftlab report --sections ,
}

@test "the attached export gives the same report" {
    make_up --day 1 --largest 21 --label Ünï
    make_up --day 2 --largest 23 --trouble
    make_up --day 3 --largest 21
    fftlab note abc00001 'the fan was loud'
    fftlab report all -o first.pdf
    pdfdetach -saveall first.pdf
    fftlab import --db empty.db runs.json
    fftlab report all --db empty.db
    cmp first.pdf report.pdf
}

@test "past the limit a PDF says that its data was left out" {
    make_up --gpus 0 --largest 20 --cases 500 --launches 15
    render --no-reference --sections method
    [[ $text == *'The data was left out of this PDF, since it is over 20 MiB or 15000 launches of cases'* ]]
    [ "$(pdfdetach -list report.pdf)" = '0 embedded files' ]
}

@test "a superseded run counts, though its times are not copied" {
    make_up --day 1 --no-cpu --largest 22 --slowness 9
    make_up --day 2 --no-cpu --largest 21 --slowness 5
    make_up --day 3 --no-cpu --largest 21
    fftlab report all -o all.md
    grep -q '^- 8.*older measurements' all.md
    grep -q 'takes \*\*17.50.*and \*\*495' all.md
}

@test "each verdict can go the other way" {
    make_up --gpus 2 --contrary --tuned --largest 24
    render
    [[ $text == *'depend on the length does not hold'*'with the length does not hold'* ]]
    [[ $text == *'linear in the length does not hold'*'large lengths does not hold'* ]]
    [[ $front == *'SIMD sse2 avx, tuned)'* ]]
    [[ $front == *'Mock G100 80GB is 1.50 times as fast as NVIDIA Mock G110 80GB, over 5 cases'* ]]
}

@test "too few lengths give no verdict" {
    make_up --largest 21 --launches 1
    render
    [ "$(grep -o 'cannot be tested on this data' <<<"${text#*The five conclusions}" | wc -l)" -eq 5 ]
    [[ $front == *'one launch, so no spread is known'* ]]
}

@test "the same archive gives the same bytes, wherever and whenever" {
    make_up --largest 21 --label Привет
    fftlab report -o first.pdf
    mkdir -p elsewhere/tmp
    cp fftlab.db elsewhere/copy.db
    cd elsewhere
    echo 'set grid lw 9' >"$HOME/.gnuplot"
    TZ=Asia/Tokyo LC_ALL=de_DE.UTF-8 SOURCE_DATE_EPOCH=99 TMPDIR=$PWD/tmp fftlab report --db copy.db
    cmp ../first.pdf report.pdf
    [ -z "$(ls tmp)" ]
}

@test "hostile text prints as written and runs nothing" {
    local name="a_%\$#\\{}\`>$PWD/ran\`" label=$'Проверка Ґї Łódź 中\n\\input{x} \'"; system("touch ran") ^^M ~&'
    make_up --largest 21 --gpus 2 --name "$name" --label "$label" --host $'h\n`>ran`}' --driver '\relax%'
    render --sources kept
    [[ $front == *'Проверка Ґї Łódź [U+4E2D] \input{x} '\''"; system("touch ran") ^^M ~&'* ]]
    [[ $front == *'a_%$#\{}`>/'* && $front == *'\relax%'* ]]
    [ -z "$(find . -name ran)" ]
    [ -s kept/report.tex ]
}

@test "failures, throttling and an unfinished run are on page one, and a wrong case has no time" {
    make_up --trouble --largest 24
    render
    [[ $front == *'2 cases failed: 1 gave wrong output and 1 crashed'* ]]
    [[ $front == *'Run abc00001 did not finish'*'1 had none'* ]]
    [[ $front == *'Clocks were throttled on Mock G100'*'Another process was running'* ]]
    [[ $text == *'wrong (verify) 1 r2c 221 single out: the relative error'* ]]
    [[ $text == *'Transform alone 0.01750 0.0550'* ]]
}

@test "with no GPU the reference data is shown, marked and apart" {
    use_made_up_reference
    make_up --gpus 0 --largest 22
    render
    [[ $front == *'cuFFT was not measured: no NVIDIA driver is installed'* ]]
    [[ $front == *'no transform was timed on a GPU here. Appendix '?' has results from other machines'* ]]
    [[ ${text%Reference data from other machines*} != *Shipped* ]]
    [[ $text == *'Shipped (reference): each step'*'Total 254.0 261.1 290.9'*'Shipped (reference) against Mock CPU 9000 (reference)'* ]]
    [ "$(pdfinfo report.pdf | awk '/^Pages/ { print $2 }')" -le 8 ]

    render --no-reference
    [[ $text != *Shipped* && $text == *"no GPU ran the paper"* ]]
}

@test "--reference sets the shipped GPUs beside the user's" {
    use_made_up_reference
    make_up --slowness 2 --largest 22 --no-cpu
    render --reference
    [[ $front == *'Over 3 shared cases, Shipped (reference) is the faster device: Mock G100 80GB takes 2.00 times'* ]]
}

@test "--reference leaves a shipped run that the user imported as theirs" {
    use_made_up_reference
    fftlab import tree/share/fftlab/configs/reference/gpu.json
    fftlab report --no-reference -o own.md
    fftlab report --reference -o both.md
    diff own.md <(sed s/both-figures/own-figures/ both.md)
}

@test "a ranking takes the newest run, shared cases only, and no imported times" {
    make_up --day 1 --name Old --slowness 9 --no-cpu --largest 21
    make_up --day 2 --name Old --slowness 3 --no-cpu --largest 21
    make_up --day 3 --name New --host node2 --no-cpu --largest 23 --cases 4
    make_up --day 4 --name Theirs --source gearshifft --slowness 0.1 --no-cpu --largest 21
    render all
    [[ $front == *'Over 2 shared cases, New is the faster device: Old takes 3.00 times as long'* ]]
    [[ $text == *'Theirs (imported), cuFFT, timed by one call straight after planning'* ]]
    [[ ${text#*Ranking over} != *'3 Theirs'* ]]
}

@test "a slow setup of FFTW is not the strongest for having run only short lengths" {
    make_up
    # One thread keeps only 2^20, where it takes 2.4 times as long as 16 do. Its mean speed-up is still the lower.
    sql "UPDATE timing SET samples_ms = (SELECT samples_ms FROM timing JOIN fft_case ON id = case_id
                                         WHERE threads = 16 AND points = 1 << 21 AND phase = 'execute')
         WHERE phase = 'execute' AND case_id IN (SELECT id FROM fft_case WHERE threads = 1);
         UPDATE attempt SET status = 'skipped' WHERE case_id IN (
             SELECT id FROM fft_case WHERE threads = 1 AND points > 1 << 20 OR threads AND points IN (1 << 21, 1 << 22))"
    sum_up_again
    render
    [[ $front == *'At 227 points'*'134 times for the transform alone. That is against FFTW (16 threads,'* ]]
}

@test "page one says what a mixed selection hides" {
    make_up --day 1 --no-cpu --largest 24 --trouble
    make_up --day 2 --no-cpu --largest 24
    make_up --day 3 --no-cpu --largest 24 --launches 1 --name Other
    sql "UPDATE run SET host = NULL WHERE id = 1"
    render all
    [[ $front == *'3 runs, 2026-03-01 to 2026-03-03'* ]]
    [[ $front == *'A newer run tried 2 of them again'* ]]
    [[ $front == *'For 5 of the 10 transform times there was one launch'* ]]
}

@test "two libraries that are level on average are named, with their extremes" {
    cat >two.csv <<CSV
run,launch,device,backend,library_version,kind,shape,batch,precision,placement,phase,time_ms
a,1,Card,cufft,11,c2c,64,1,single,out,execute,1
a,1,Card,cufft,11,c2c,128,1,single,out,execute,4.08
b,1,Card,cufft,12,c2c,64,1,single,out,execute,2
b,1,Card,cufft,12,c2c,128,1,single,out,execute,2
CSV
    fftlab import two.csv
    render all
    [[ $front == *'on average (case by case, the second takes 0.50 to 2.04 times as long)'* ]]
    [[ $front == *'On Card (cuFFT 12, imported), cuFFT takes 2.00 ms for c2c '*'timed by an unstated method'* ]]
}

@test "two machines of one name and CPU model are not taken for one" {
    make_up --day 1 --gpus 0 --largest 20
    make_up --day 2 --gpus 0 --largest 20
    sql "INSERT INTO run_fact SELECT id, 'cpu_l3_bytes', id << 20 FROM run"
    sum_up_again
    render all --no-reference
    [[ $front == *'Mock CPU 9000 (no. 1) FFTW'*'Mock CPU 9000 (no. 2) FFTW'* ]]
}

@test "twenty cards of one model are told apart, and nothing runs off the page" {
    make_up --gpus 20 --name Twin --cases 40 --largest 23
    render --sources kept
    [[ $text == *'20 Twin (card 20) cuFFT'* ]]
    [[ $text == *'Further tables'*'Twin (card 20): each step'* ]]
    run ! grep -E 'Overfull .* \([0-9]{2,}\.' kept/report.log
}

@test "Markdown has the PDF's sections, tables and figures, and needs no TeX" {
    make_up --gpus 2 --largest 24 --trouble --name 'a_b <i>&'
    render
    mkdir tools 'my docs'
    ln -s "$(command -v gnuplot)" tools
    PATH=$PWD/tools "$BUILD/bin/fftlab" report -o 'my docs/the lab.MD'
    cd 'my docs'
    grep -qx '## 4 cuFFT against FFTW' 'the lab.MD'
    grep -qF '| Total | 254.0 | 261.1 | 290.9 |' 'the lab.MD'
    grep -qF 'a\_b \<i\>\&' 'the lab.MD'
    diff <(grep -oE '(Table|Figure) [0-9]+\. [A-Za-z“]' <<<"${text//s Figure/}" | cut -d. -f1) \
        <(grep -oE '^\*\*(Table|Figure) [0-9]+' 'the lab.MD' | tr -d '*')
    diff <(sed -n 's/^!\[.*(the%20lab-figures\/\(.*\))$/\1/p' 'the lab.MD' | sort) <(cd 'the lab-figures' && printf '%s\n' * | sort)
    grep -qF 'a_b &lt;i>&amp;' 'the lab-figures/published-total.svg'
}

@test "every name that a section uses exists, though no data reaches it" {
    use_made_up_reference
    local sections=tree/share/fftlab/templates/sections
    rm tree/share/fftlab/templates
    cp -r "$ROOT/reports/templates" tree/share/fftlab
    make_up --gpus 0 --largest 20
    fftlab report --no-reference -o report.md
    grep -ohP '@ref\(\K[^)]+' $sections/*.section | sort -u >referred
    grep -ohP '@(section|subsection|appendix|table|figure)\(\K[^) ]+' $sections/*.section | sort -u >declared
    [[ -s referred && -z $(comm -23 referred declared) ]]

    sed -i 's/<<slowest>>/<<slowset>>/' $sections/40-ranking.section
    run -3 fftlab report --no-reference -o report.md
    [[ $output == *40-ranking.section:*"there is no column 'slowset' here" ]]
}

@test "a missing tool is named before the archive is read" {
    mkdir tools
    ln -s "$(command -v gnuplot)" tools
    run -3 env PATH="$PWD/tools" "$BUILD/bin/fftlab" report
    [[ $output == *'cannot find pdflatex'*texlive-latex-base* && $output != *gnuplot* ]]
}

@test "a tool that fails leaves the earlier PDF alone" {
    make_up --gpus 0 --largest 20
    echo earlier >report.pdf
    mkdir tools
    printf '#!/bin/sh\necho half >report.pdf\nprintf "\\n! No room.\\n"\nexit 1\n' >tools/pdflatex
    chmod +x tools/pdflatex
    PATH=$PWD/tools:$PATH run -3 fftlab report --no-reference -o report.pdf
    [[ $output == *'pdflatex failed'*'No room'* ]]
    [ "$(cat report.pdf*)" = earlier ]
}

@test "bad usage is refused, and writes nothing" {
    make_up --largest 20
    run -2 fftlab report -o missing/report.pdf
    [[ $output == *'there is no folder missing'* ]]
    run -2 fftlab report -o fftlab.db
    [[ $output == *'which is an archive'* ]]
    run -2 fftlab report --sources .
    run -2 fftlab report --reference --no-reference
    run -2 fftlab report no-such-label
    [ "$(ls)" = fftlab.db ]
}
