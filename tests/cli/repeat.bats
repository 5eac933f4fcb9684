#!/usr/bin/env bats
load scripted

original() {
    fftlab run --size 64,128 --backend cufft --launches 2 --label first "$@" >/dev/null
    : >events
}

# newest COLUMNS: of the cases of the newest run.
newest() {
    sql "SELECT DISTINCT $1 FROM results WHERE started = (SELECT max(started) FROM run) ORDER BY 1" | paste -sd,
}

@test "repeat measures the same cases with the same settings, and says that nothing differs" {
    original --seed 7 --no-ceilings
    run -0 --separate-stderr fftlab repeat first --label second
    [[ ${lines[0]} = 'Repeating run '*'(first)'*'Nothing that it recorded differs'* ]]
    [[ $(newest 'shape, launches, label') = '128|2|second,64|2|second' && -z $(events probe) ]]
    [ "$(sql "SELECT group_concat(value) FROM run_fact WHERE name = 'setting.seed'")" = 7,7 ]
    # shellcheck disable=SC2086 # the command that it suggests
    run -0 ${lines[-1]#*: }
}

@test "repeat first says what differs, and --dry-run stops there" {
    original
    SCRIPTED_DRIVER=2.0 SCRIPTED_WATTS=300 run -0 fftlab repeat latest --dry-run
    [[ $output = *'these differ'*'Driver'*1.0*2.0*'Power limit'*'700 W'*'300 W'* ]]
    [[ -z $(events measure) && $(sql 'SELECT count(*) FROM run') = 1 ]]
}

@test "repeat keeps to the run's card, takes another where that is gone, and obeys --device" {
    SCRIPTED_DEVICES=b original
    SCRIPTED_DEVICES=ab fftlab repeat first
    [ "$(newest device)" = 'Acme B2' ]
    SCRIPTED_DEVICES=ab fftlab repeat first --device A1
    [ "$(newest device)" = 'Acme A1' ]
    run -0 fftlab repeat first
    [[ $output = *Device*'Acme B2'*'Acme A1'*--across-devices && $(newest device) = 'Acme A1' ]]
}

@test "repeat takes a run of two cards to a machine with one" {
    SCRIPTED_DEVICES=ab original
    run -0 fftlab repeat first
    [[ $output = *Devices*2*1* && $(newest 'device, shape') = 'Acme A1|'*',Acme A1|'* ]]
}

@test "repeat works from an imported export, and loads a library only of a run of this host" {
    echo 8.0 >libcufft.so.8
    original --library "$PWD/libcufft.so.8"
    fftlab repeat first
    [ "$(newest library_version)" = 8.0 ]
    fftlab export first --format json | sed 's/"host": "[^"]*"/"host": "elsewhere"/' >first.json
    rm fftlab.db
    fftlab import first.json
    run -0 fftlab repeat first
    [[ $output = *'had --library'*Library*8.0*9.0*Host*elsewhere* && $(newest library_version) = 9.0 ]]
}

@test "repeat measures the cases of a samples file by fftlab's own loop" {
    printf '%s\n' run,launch,device,backend,kind,shape,batch,precision,placement,phase,time_ms \
        'r,1,Acme A1,cufft,c2c,256,1,single,out,execute,0.5' >theirs.csv
    fftlab import theirs.csv
    run -0 fftlab repeat latest
    [[ $output = *"fftlab's own loop"* ]]
    [ "$(sql "SELECT shape, method, status FROM cases WHERE source = 'fftlab'")" = '256|steady|ok' ]
}

@test "repeat refuses several runs, and fails where nothing can be measured" {
    original
    original
    run -2 fftlab repeat first
    [[ $output = *'picks 2 runs'* ]]
    SCRIPTED_DEVICES=none run -3 fftlab repeat first,latest
    [ "$(sql 'SELECT count(*) FROM run')" = 2 ]
}
