#!/usr/bin/env bats
# The report's sections on limits and libraries. The runs are made up: see tests/support/made_up_limits.c.
load common

make_up() {
    "$BUILD/tests/made-up-limits" "${ARCHIVE:-fftlab.db}" "$@"
}

# Leaves the PDF's words in $text, on one line and without the hyphens of broken words.
render() {
    fftlab report "$@"
    text=$(pdftotext -layout report.pdf - | sed -z 's/\([a-z]\)-\n */\1/g' | tr -s ' \n\f' ' ')
    [[ $text != *'??'* ]]
}

says() {
    for words; do
        [[ $text == *"$words"* ]] || { echo "not in the report: $words" && return 1; }
    done
}

omits() {
    for words; do
        [[ $text != *"$words"* ]] || { echo "in the report: $words" && return 1; }
    done
}

@test "each limit and each contest comes out as the laws give" {
    make_up
    render --no-reference
    says 'Mock_L10 2000 80' 'Mock_L10 50.0 55.0 80.0' 'moves 25 times as many bytes'
    says 'peaks at 8100 GFLOP/s in single precision, at length 220' 'and at 4050 in double' 'a median 75% of the rate'
    # By one transform, 1009 takes 0.1 us and 1024 takes 0.025 us. By the batch the gain would be 5.
    says 'c2c single out 10000 1009 1024 1.5 0.1000 0.02500 4.0' 'the bins then lie at other frequencies'
    says 'a median 1.50 times the steady time where the case fits in cache, and 1.02 times' 'is 1 GiB, for c2c 1009'
    says 'c2c 1024 batch 8000 single out 0.010 350 5.1'
    says 'largest error is 4.0×10−7' 'which is 10% of its bound'
    says 'r2c 224 single 53.0 1.77 3.0 5.0 2.0 30 3–4 8 95' 'That leaves little to gain'
    omits 'A share can pass' 'leaving the reference data aside' 'measured no ceiling'

    # 1% apart is unclear, and so is 6% with a spread of 5% on each side. 1000 ms of planning, at 0.5 ms a call.
    says 'c2c 360 batch 50000 single out 0.1800 0.2700 cuFFT 1.50 – –' '0.2000 0.2020 unclear' '0.50 0.47 unclear'
    says '1.000 0.5000 VkFFT-CUDA 2.00 2000 20 million'
    says 'Of 4 cases on Mock_L10, the fastest library is VkFFT-CUDA in 1 and cuFFT in 1, with no clear winner in 2'
    says 'VkFFT-CUDA failed on 1 case' 'Sizes to avoid' 'wrong: it went 100% astray cuFFT'
}

@test "a few cases are listed, those in cache are marked, and sections with no data are left out" {
    make_up --no-rivals --no-ladder
    render --no-reference
    says 'c2c 360 batch 50000 single out 0.1800 4246 1600 80' '2560 128 in cache'
    says 'The nearest is c2c 360 batch 50000 single out, at 80%' 'reaches a median of 36% of the measured memory ceiling'
    omits 'Which library' 'The way to the limit' 'Throughput by length'
}

@test "a time is never set against another run's ceiling" {
    make_up --no-rivals
    make_up --no-rivals --no-ceilings --day 2
    render all --no-reference
    says 'Mock_L10 2000 80' 'c2c 360 batch 50000 single out 0.1800 4246 1600 ' '30 3–4 8 '
    omits '4246 1600 80' '30 3–4 8 95' 'The nearest is' 'The top rung moves'
}

@test "large cases whose run has no ceiling are counted apart" {
    make_up --no-rivals
    make_up --no-rivals --no-ceilings --day 2
    sql "UPDATE fft_case SET batch = batch + 1 WHERE target_id = 2"
    sum_up_again
    render all --no-reference
    says 'That leaves out 4 more cases of such a size, whose run measured no ceiling'
}

@test "a share over 100% is explained by the range of that run's link, on any device" {
    make_up --gpus 2 --no-rivals
    sql "UPDATE reading SET value = 70 WHERE name = 'both_pinned' AND target_id = 2;
         CREATE TEMP TABLE again AS SELECT * FROM reading WHERE name = 'both_pinned' AND target_id = 2;
         UPDATE again SET launch = 2, value = 65; INSERT INTO reading SELECT * FROM again;
         UPDATE again SET launch = 3, value = 79; INSERT INTO reading SELECT * FROM again"
    render --no-reference
    says 'With cuFFT on Mock_L11, one reaches 109% of 70.0 GB/s' 'varied from 65.0 to 79.0 GB/s'
    omits 'Mock_L10, one reaches'
}

@test "twenty devices with many cases are summed up" {
    make_up --gpus 20 --cases 30
    render --no-reference
    says 'VkFFT-CUDA on Mock_L29 all 34' 'for an even sample of the cases' 'Only the first six devices are drawn'
    (($(pdfinfo report.pdf | awk '/^Pages/ { print $2 }') <= 40))
}

@test "reference data is marked, and its findings stand apart" {
    local share=tree/share/fftlab
    mkdir -p tree/bin $share/configs/reference
    cp "$BUILD/bin/fftlab" tree/bin
    ln -s "$ROOT/reports/templates" $share
    cp "$ROOT/configs/reference/paper.sql" $share/configs/reference
    ARCHIVE=shipped.db make_up
    fftlab export --db shipped.db all --format json >$share/configs/reference/gpu.json
    "$BUILD/tests/made-up-run" fftlab.db --gpus 0 --largest 21
    sql "INSERT INTO attempt_fact SELECT case_id, launch, 'error_bound', 4e-6 FROM attempt"
    PATH=$PWD/tree/bin:$PATH render --reference
    [[ ${text#*What the reference data shows} == *'30 times as fast as the paper'*'Of 4 cases on Mock_L10 (reference)'* ]]
    # A cell may wrap between the name and its mark.
    [[ $(grep -o 'Mock_L10' <<<"$text" | wc -l) -le $(grep -o 'reference' <<<"$text" | wc -l) ]]
    says 'cuFFT on Mock_L10 (reference) peaks' 'error of the selected runs, leaving the reference data aside, is 3.'
    omits 'Mock_L10,' 'Mock_L10:' 'Mock_L10.'
}

@test "a cold time from only some launches is not set against the steady time of all" {
    make_up
    sql "DELETE FROM timing WHERE phase = 'execute_cold' AND launch > 1"
    sum_up_again
    render --no-reference
    omits 'times the steady time'
    says 'is 1 GiB, for c2c 1009'
}

@test "Markdown has the same contests, and figures with their axes and legends" {
    make_up
    fftlab report --no-reference -o report.md
    text=$(cat report.md report-figures/{throughput-by-length,ladder-rates}.svg)
    says '| c2c 360 batch 50000 single out | **0.1800** | 0.2700 | cuFFT | 1.50 | – | – |'
    says '(report-figures/throughput-by-length.svg)' '>powers of 3<' '>2¹²<' '>copies overlapped<' '>2²⁴<'
}

@test "show gives the energy beside the time, and as a quantity" {
    make_up --no-rivals
    [[ $(fftlab show) == *'80.0 mJ a call'* ]]
    [[ $(fftlab show --phase energy,execute | tr -s ' ') == *' execute 200 µs'*' energy 0.08 J'* ]]
}

@test "two models are compared in energy too" {
    make_up --no-rivals
    make_up --no-rivals --day 2
    sql "UPDATE target SET device = 'Thirsty', device_uuid = 'GPU-other' WHERE run_id = 2;
         UPDATE attempt_fact SET value = 2 * value WHERE name = 'joules'
         AND case_id IN (SELECT c.id FROM fft_case c JOIN target t ON t.id = target_id WHERE run_id = 2)"
    sum_up_again
    run -0 fftlab compare --across-devices device=Mock device=Thirsty
    [[ $(tr -s ' ' <<<"$output") =~ 'Energy '[0-9.]+' '.?'J '[0-9.]+' '.?'J '(0.50|2.00)' ' && $output == *'does not rank the models'* ]]
    run -0 fftlab compare --across-devices device=Mock device=Thirsty --phase energy
    [[ ${lines[0]} == *'Mock_L10 is 2.00 times as efficient as Thirsty in energy'* ]]
}
