#!/usr/bin/env bats
# What becomes of a run when a worker, the supervisor or the disk fails.
load scripted

# shellcheck disable=SC2120 # the arguments come through `run`
measure() {
    fftlab run --backend fake --size 64,128,256 --launches 2 "$@"
}

# trouble ACTION STATUS MESSAGE [OPTION...]: the worker does that on the case 128.
trouble() {
    rm -f fftlab.db
    script "$1 fake measure 128 *"
    run -1 measure "${@:4}"
    [ "$(statuses)" = "64 ok,128 $2,256 ok" ]
    [[ $(sql "SELECT stage || ': ' || message FROM cases WHERE shape = '128'") == *"$3"* ]]
    [ "$(sql "SELECT shape, launches FROM results ORDER BY 1" | paste -sd,)" = '256|2,64|2' ]
    [ "$(sql "SELECT count(finished) FROM run")" = 1 ]
}

# A process that has ended, whether or not anything has reaped it.
gone() {
    for _ in {1..200}; do
        [[ $(cut -d' ' -f3 "/proc/$1/stat" 2>/dev/null) == [RSD] ]] || return 0
        sleep 0.05
    done
    return 1
}

@test "a crash is stored with its stage and last words, and the run goes on" {
    trouble crash crashed 'plan: the worker died of signal 11 (Segmentation fault): assertion failed'
    [ "$(events 'measure 128')" = 'measure 128 1,measure 128 2' ]
}

@test "so are an early exit, half a reply, garbage and an error" {
    trouble exit crashed 'the worker ended with status 0'
    trouble half crashed 'the worker ended with status 1'
    trouble garbage crashed "the worker sent 'what "
    trouble unsound crashed "the worker's reply is unsound"
    trouble error failed 'there is no driver'
}

@test "a hang times out, is killed, and is not tried again" {
    script 'hang fake measure 128 *' 'chatter fake measure 256 *'
    run -1 fftlab run --backend fake --size 128,256 --timeout 0.3
    [ "$(statuses)" = '128 timeout,256 timeout' ]
    [ "$(events 'measure 128')" = 'measure 128 1' ]
    gone "$(events 'measure 128' 1)"
}

@test "after a wrong or failed case the worker is replaced" {
    for status in wrong failed; do
        rm -f events
        trouble "$status" "$status" 'plan: scripted'
        pid=$(events 'measure 128 1' 1)
        [ "$(grep "^$pid|" events | tail -n 1 | cut -d'|' -f4)" = 'measure 128 1' ]
    done
}

@test "an unsupported or skipped case is no failure, and is tried once" {
    script 'unsupported fake measure 64 *' 'skipped fake measure 128 *'
    run -0 measure
    [ "$(statuses)" = '64 unsupported,128 skipped,256 ok' ]
    [ "$(sql "SELECT count(*) FROM attempt")" = 4 ]
}

@test "a case that is short of memory in one later launch is warned of, and tried again" {
    script 'skipped fake measure 128 2'
    run -0 measure --launches 3
    [[ $output == *'warning: fake c2c 128 single out has a launch fewer, since launch 2 was skipped'* ]]
    [ "$(sql "SELECT status, launches FROM results WHERE shape = '128'")" = 'ok|2' ]
}

@test "a worker that floods standard error is not blocked" {
    script 'noisy fake measure *'
    run -0 measure
    [ "$(statuses)" = '64 ok,128 ok,256 ok' ]
}

@test "a worker that leaves between requests does not take the supervisor with it" {
    script 'last fake open *'
    run -1 measure
    [ "$(statuses)" = '64 crashed,128 crashed,256 crashed' ]
}

@test "a device that will not open fails its cases, and is not opened for each" {
    script 'crash fake open *'
    run -1 fftlab run --backend fake,cufft --size 1..20 --launches 1
    [ "$(sql "SELECT backend, status, stage, count(*) FROM cases GROUP BY 1, 2, 3")" = \
        $'cufft|ok||20\nfake|crashed|context|20' ]
    [ "$(grep -c '|fake||open' events)" = 3 ]
}

@test "a ceiling that fails is stored, and is only a warning" {
    script 'crash fake probe ceiling 1' 'unsound fake probe ceiling 2'
    run -0 measure
    [[ $output == *'warning: fake ceiling: crashed'* ]]
    [ "$(sql "SELECT launch, name, status, value FROM reading" | paste -sd,)" = '1|all|crashed|,2|all|crashed|' ]
    [ "$(statuses)" = '64 ok,128 ok,256 ok' ]
}

@test "a signal loses only the case in progress, leaves no worker, and --resume finishes" {
    for action in stop-INT stop-TERM stop-KILL term-both; do
        rm -f fftlab.db events
        script "$action fake measure 128 2"
        run measure --seed 5
        if [ "$action" = stop-KILL ]; then [ "$status" = 137 ]; else [ "$status" = 3 ]; fi
        id=$(sql "SELECT substr(uuid, 1, 8) FROM run WHERE finished IS NULL")
        [[ ${lines[-1]} == *"fftlab run --resume $id" ]]
        gone "$(events 'measure 128 2' 1)"
        kept=$(sql "SELECT count(*) FROM attempt WHERE status = 'ok'")
        [ "$kept" = $(($(grep -c '|measure' events) - 1)) ]
        [ "$(sql "SELECT count(*) FROM attempt")" = "$kept" ]

        rm script events
        run -0 fftlab run --resume "$id"
        [ "$(grep -c '|measure.*"setting.seed":5.*verified' events)" = $((6 - kept)) ]
        [ "$(sql "SELECT count(*), min(launches) FROM results")" = '3|2' ]
        [ "$(sql "SELECT count(*), count(finished), (SELECT count(*) FROM reading) FROM run")" = '1|1|2' ]
    done
}

@test "a run that is still going cannot be resumed" {
    script 'resume fake measure 128 1'
    run -0 measure
    [[ $(cat resumed) == *'is still being measured'*'status 2' ]]
    [ "$(grep -c '|measure' events)" = 6 ]
}

@test "resuming a finished run measures nothing" {
    run -0 measure
    rm events
    run -0 fftlab run --resume latest
    [ ! -e events ]
}

@test "--resume finds a device that has moved, and refuses any other change" {
    echo 11.0 >mine.so
    script 'stop-TERM fake measure 128 1'
    run -3 measure --library mine.so
    rm script events
    before=$(cksum fftlab.db)

    SCRIPTED_DRIVER=2.0 run -2 fftlab run --resume latest
    [[ $output == *'the driver was 1.0 and is now 2.0; start a new run' ]]
    SCRIPTED_WATTS=350 run -2 fftlab run --resume latest
    [[ $output == *"'Power limit' was 700 W and is now 350 W"* ]]
    cp fftlab.db rebuilt.db
    sql "UPDATE run_fact SET value = 'abc' WHERE name = 'fftlab_commit'" rebuilt.db
    run -2 fftlab run --resume latest --db rebuilt.db
    [[ $output == *"fftlab's commit was abc"* ]]
    SCRIPTED_DEVICES=b run -2 fftlab run --resume latest
    [[ $output == *'Acme A1: that device is no longer here'* ]]
    echo 12.0 >mine.so
    run -2 fftlab run --resume latest
    [[ $output == *'the library was 11.0 and is now 12.0'* ]]
    echo 11.0 >mine.so
    cp fftlab.db moved.db
    sql "UPDATE run SET host = 'elsewhere'" moved.db
    run -2 fftlab run --resume latest --db moved.db
    [[ $output == *'the host was elsewhere'* ]]
    cp fftlab.db namesake.db
    sql "UPDATE run_fact SET value = 1024 WHERE name = 'cpu_l3_bytes'" namesake.db
    run -2 fftlab run --resume latest --db namesake.db
    [[ $output == *'L3'*' was 1'*'start a new run' ]]
    [ "$(cksum fftlab.db)" = "$before" ]

    SCRIPTED_DEVICES=ba run -0 fftlab run --resume latest
    [ "$(events open 3,4)" = 'mine.so|open 1,mine.so|open 1' ]
}

@test "interleaved runs are resumed together" {
    script 'stop-TERM fake measure 128 2'
    run -3 measure --library default --library default
    rm script
    run -0 fftlab run --resume latest
    [ "$(sql "SELECT count(*), min(launches), count(DISTINCT run) FROM results")" = '6|2|2' ]
}

@test "a full disk stops the run, keeps the archive sound, and the run can be resumed" {
    fftlab run --backend fake --size 2 --launches 1
    limited() (
        ulimit -f $(($(stat -c %s fftlab.db) / 1024 + 24))
        SCRIPTED_EVENTS=/dev/null fftlab run --backend fake --size 1..100 --label full
    )
    run -3 limited
    [[ ${lines[-1]} == *'fftlab.db'*'fftlab run --resume '* ]]
    [ "$(sql 'PRAGMA integrity_check')" = ok ]
    [ "$(sql "SELECT count(*) > 0 FROM cases WHERE label = 'full'")" = 1 ]
    run -0 fftlab run --resume full
    [ "$(sql "SELECT count(*), min(launches) FROM results WHERE label = 'full'")" = '100|3' ]
}

@test "a disturbed launch is measured again in a new worker, and the quiet try is kept" {
    script 'disturbed-once fake measure 64 1'
    run -0 fftlab run --backend fake --size 64 --launches 1
    [[ $output != *warning* ]]
    [ "$(events measure 1 | tr , '\n' | sort -u | wc -l)" = 2 ]
    [ "$(sql "SELECT name || '=' || value FROM attempt_fact WHERE name LIKE 'disturbed%'")" = disturbed_tries=1 ]
}

@test "a machine that stays busy gets a bounded number of tries, a mark and one warning" {
    script 'disturbed fake measure *'
    run -0 fftlab run --backend fake --size '1..40 step 1' --launches 1
    [ "$(grep -c 'other programs were using the CPU, so some times on Acme A1 may be long' <<<"$output")" = 1 ]
    [ "$(sql "SELECT count(*) FROM attempt_fact WHERE name = 'disturbed'")" = 40 ]
    [ "$(sql "SELECT max(value) FROM attempt_fact WHERE name = 'disturbed_tries'")" = 2 ]
    (($(grep -c '|measure' events) < 100))
}

@test "an output that one run of a series verified needs no reference in the next" {
    run -0 fftlab baseline --backend fake --size 64 --launches 1 --runs 3 --pause 0
    [ "$(grep '|measure' events | grep -vc '"verified":{"digest":"d64"')" = 1 ]
}

@test "only a worker that offers it goes on from listing its devices to the first launch" {
    run -0 fftlab run --backend fake --size 64 --launches 2
    [ "$(cut -d'|' -f1 events | sort -u | wc -l)" = 3 ]
    rm events
    SCRIPTED_MAY_OPEN=1 run -0 fftlab run --backend fake --size 64 --launches 2
    [ "$(events describe 1)" = "$(events 'measure 64 1' 1)" ]
    [ "$(cut -d'|' -f1 events | sort -u | wc -l)" = 2 ]
    rm events
    SCRIPTED_MAY_OPEN=1 run -0 fftlab run --backend cufft --size 64 --kind r2c --placement in --method published --no-ceilings --launches 1
    [ "$(events describe 1)" != "$(events 'measure 64 1' 1)" ]
}
