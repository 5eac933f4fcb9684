#!/usr/bin/env bats
load archive

@test "any order gives the same archive, twice adds nothing, and sources stay as they were" {
    fftlab import "$WHOLE" --db a.db
    fftlab import "$SAMPLES" --db b.db
    cp a.db c.db
    fftlab label latest one --db a.db
    fftlab label latest two --db c.db
    sources=$(cksum ./?.db)
    fftlab merge a.db b.db c.db
    fftlab merge c.db b.db a.db --db other.db
    [[ $(contents) == "$(contents other.db)" && $(sql 'SELECT DISTINCT label FROM cases ORDER BY 1' | xargs) == 'after before two' ]]
    before=$(cksum fftlab.db)
    run -0 fftlab merge ./*.db
    [[ $output == *'b.db: 0 new runs, 2 already in'* && $(cksum fftlab.db) == "$before" && $(cksum ./?.db) == "$sources" ]]
}

@test "a run that was merged unfinished is completed later, and summed up again" {
    variant 'del(.finished) | .targets[0].cases[].attempts |= .[:1]' early.db
    variant . late.db
    fftlab merge early.db
    [[ $(sql "SELECT median_ms FROM results WHERE shape = '151x2229'") == 1.0 ]]
    [[ $(fftlab merge late.db) == *'1 extended' ]]
    fftlab merge early.db
    [[ $(contents) == "$(contents late.db)" ]]
    [[ $(sql 'SELECT * FROM results ORDER BY shape, phase') == "$(sql 'SELECT * FROM results ORDER BY shape, phase' late.db)" ]]
}

@test "copies of a run that disagree are refused, with all else" {
    fftlab import "$WHOLE"
    fftlab import "$SAMPLES" --db good.db
    while IFS='#' read -r filter place; do
        rm -f bad.db
        variant "$filter" bad.db
        refused 2 "merging bad.db: two copies of run 11111111 differ .$place.:" merge good.db bad.db
    done <<'END'
.targets[0].cases[0].attempts[1].samples_ms.execute = [9]#device 1, case 1, launch 2
.targets[1].cases[1].shape = "9"#device 2, case 2, shape
.targets[1].cases |= .[:1]#device 2, the number of cases
.targets[0].readings[0].value = 1#device 1, reading ceiling device_copy at 0, launch 1
.facts.kernel = "7"#kernel
del(.host)#host
END
}

@test "a foreign, newer or damaged file is refused by name" {
    fftlab import "$WHOLE" --db good.db
    sql 'CREATE TABLE other (x)' foreign.db
    for name in newer cut spoilt orphan; do cp good.db $name.db; done
    sql 'PRAGMA user_version = 999' newer.db
    truncate -s 20000 cut.db
    head -c 4096 /dev/zero | tr '\0' x | dd of=spoilt.db bs=4096 seek=6 conv=notrunc status=none
    sql 'DELETE FROM run' orphan.db
    : >empty.db
    refused 2 'samples.csv is not an fftlab archive' merge good.db "$SAMPLES"
    refused 2 'foreign.db is not an fftlab archive' merge good.db foreign.db
    refused 2 'newer.db is from a newer fftlab' merge good.db newer.db
    refused 2 'empty.db is empty' merge good.db empty.db
    refused 2 'missing.db: No such file' merge good.db missing.db
    for name in cut spoilt orphan; do
        refused 3 "$name.db is damaged" merge good.db $name.db
    done
    for name in foreign newer; do
        cp $name.db fftlab.db
        refused 2 'fftlab.db is ' merge good.db
    done
}

@test "what a killed writer left is undone for a reader, and not touched in a source" {
    "$BUILD/tests/fill-archive" killed.db 1 1
    before=$(contents killed.db)
    # shellcheck disable=SC2016
    run sqlite3 killed.db 'PRAGMA cache_size = 1; BEGIN; DELETE FROM timing' '.system kill -9 $PPID'
    [[ -s killed.db-journal ]]
    files=$(cksum killed.db*)
    fftlab merge killed.db
    [[ $(contents) == "$before" && $(cksum killed.db*) == "$files" ]]
    [[ $(contents killed.db) == "$before" && ! -e killed.db-journal ]]
}

@test "writers wait for each other, even to create the archive" {
    pids=()
    for i in 1 2 3 4; do
        "$BUILD/tests/fill-archive" $i.db $i 1
    done
    for i in 1 2 3 4; do
        fftlab merge $i.db &
        pids+=($!)
    done
    for pid in "${pids[@]}"; do wait "$pid"; done
    [[ $(sql 'SELECT count(*) FROM cases') == 800 ]]
}

@test "a full disk loses nothing" {
    fftlab import "$WHOLE"
    "$BUILD/tests/fill-archive" big.db 1 1
    before=$(contents)
    run -3 bash -c 'ulimit -f 200; fftlab merge big.db'
    [[ $output == *fftlab.db* && $(contents) == "$before" ]]
}
