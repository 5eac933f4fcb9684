#!/usr/bin/env bats
# The selector shipped=NAME.
load common

own_run() {
    fftlab run --backend fftw --size 64 --launches 1 --label mine >/dev/null
}

@test "every command that reads runs takes the shipped ones, and makes no archive" {
    run -0 fftlab list shipped=h100
    [[ $output == *H100* && $output != *H200* ]]
    run -0 fftlab show shipped=H200,backend=cufft
    [[ $output == *H200* && $output != *fftw* ]]
    run -0 fftlab compare --across-devices shipped=h100 shipped=h200
    [[ $output == *H100* && $output == *H200* ]]
    run -2 fftlab history shipped=h100,suite=paper
    [[ $output == *"no history yet"* ]]
    run -3 fftlab fleet shipped=h100 shipped=h200
    [[ $output != *archive* ]]
    run -0 fftlab export shipped=h200 --format json
    [[ $(jq -c '[.runs[].uuid]' <<<"$output") == "$(jq -c '[.runs[].uuid]' "$ROOT/configs/reference/h200.json")" ]]
    fftlab report shipped=h200 -o report.md
    grep -q H200 report.md
    run -1 grep -F '(reference)' report.md
    [[ ! -e fftlab.db ]]
}

@test "a number in --case is the size, unless its word says otherwise" {
    # cases WORDS ARGUMENTS... prints the size, batch and threads of each case.
    cases() { fftlab compare "${@:2}" --format json --phase execute --case "$1" | jq -r '[.. | objects | select(.shape) | "\(.shape)/\(.batch)/\(.threads)"] | unique | join(" ")'; }
    [[ $(cases 'c2c 4096 single' --across-devices shipped=h100 shipped=h200) == '4096/4096/null 4096/8192/null' ]]
    [[ $(cases 'single c2c batch 2^12' --across-devices shipped=h100 shipped=h200) == '4096/4096/null 8192/4096/null' ]]
    for label in a b; do fftlab run --backend fftw --size 2,4 --threads 1,2 --launches 1 --no-ceilings --label $label; done
    [[ $(cases 2 a b) == '2/1/1 2/1/2' && $(cases '2 threads' a b) == '2/1/2 4/1/2' ]]
}

@test "the report of a shipped card gives each image its speed-up, and no history" {
    fftlab report shipped=h200 -o report.md
    grep -E 'r2c 2048×2048 single out \| 1 \| 0.27 \| 1.7 \| 36 \|' report.md
    run -1 grep '^## .* History' report.md
}

@test "shipped runs stand beside the user's, which alone are 'latest' and 'all'" {
    own_run
    sql "UPDATE run SET started = '2001-01-01T00:00:00.000000Z'"
    cp fftlab.db before.db
    for selector in latest all; do
        run -0 fftlab list shipped=h200 "$selector"
        [[ $output == *mine* && $output == *H200* ]]
    done
    run -2 fftlab list shipped=h200 device=H200
    cmp fftlab.db before.db
}

@test "a shipped run that was imported too is picked once" {
    fftlab import "$ROOT/configs/reference/h200.json"
    [[ $(fftlab list shipped=h200 all) == "$(fftlab list)" ]]
    [[ $(fftlab list shipped=h100 all) == *H100*H200* ]]
}

@test "a command that adds to runs refuses the shipped ones" {
    for command in 'note shipped=h100 text' 'label shipped=h100 text' 'exclude latest,shipped=h100 why' \
        'include shipped=h100' 'run --resume shipped=h100' 'check --baseline shipped=h100'; do
        # shellcheck disable=SC2086
        run -2 fftlab $command
        [[ $output == *'the shipped results can only be read'* ]]
    done
    [[ ! -e fftlab.db ]]
}

@test "an unknown name lists the known ones, and a missing archive is still named" {
    run -2 fftlab list shipped=../examples/cufft-11-to-12
    [[ $output == *'is not a shipped result'*h100*h200* ]]
    run -2 fftlab compare --across-devices shipped=h100 latest
    [[ $output == *'cannot open the archive fftlab.db'* ]]
    run -2 fftlab list
    [[ $output == *'cannot open the archive fftlab.db'* ]]
}

@test "the reference suite has batches, images, volumes and convolutions" {
    run -0 fftlab run reference --dry-run
    for case in ladder 'c2c 2187 batch 7671' 2048x2048 256x256x256 'fusion callback'; do
        [[ $output == *"$case"* ]]
    done
}

@test "scripts/reference writes the suites and the probes as one file, and nothing without a GPU" {
    mkdir workers
    export FFTLAB_WORKERS=$PWD/workers
    for name in cufft probe-cuda; do ln -s "$ROOT/tests/support/scripted-worker" "workers/$name"; done
    cat >smaller <<'END'
#!/bin/sh
case $1 in
run) exec fftlab "$@" --backend cufft --size 8192 --launches 1 ;;
probe) exec fftlab "$@" multiprocessor --launches 1 ;;
*) exec fftlab "$@" ;;
esac
END
    chmod +x smaller
    run -2 "$ROOT/scripts/reference" ./smaller .json
    echo 'crash cufft describe*' >script
    run -3 "$ROOT/scripts/reference" ./smaller a1.json
    [[ ! -e a1.json ]]
    rm script
    "$ROOT/scripts/reference" ./smaller a1.json
    [[ $(jq -r '[.runs[].label] | join(" ")' a1.json) == 'paper reference energy probe' && ! -e fftlab.db ]]
}
