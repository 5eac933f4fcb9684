#!/usr/bin/env bats
# The cuFFT worker's own logic, on a made-up CUDA. gpu.bats runs it on a real one.
load common

setup() {
    enter_scratch
    export FFTLAB_WORKERS=$BUILD/tests/fake-cuda
    needs_worker cufft 'the CUDA Toolkit'
    ln -s "$FFTLAB_WORKERS/libcufft.so" libcufft.so
}

measure() {
    fftlab run --backend cufft --library ./libcufft.so --launches 1 --no-ceilings "$@"
}

fact() {
    sql "SELECT DISTINCT quote(value) FROM target_fact WHERE name = '$1'"
}

@test "each card is measured in turn, in every phase, with the facts that follow from its attributes" {
    measure --size 64 --kind r2c
    [ "$(sql "SELECT device, library_version, count(*) FROM results GROUP BY device_uuid")" = \
        $'Test Card 0|1.2.3|13\nTest Card 1|1.2.3|13' ]
    [ "$(fact peak_bandwidth_gbs)" = 264.048 ]
    [ "$(fact peak_single_gflops)" = 3840.0 ]
    [ "$(fact peak_double_gflops)" = 1920.0 ]
    [ "$(fact cuda_driver_api)" = "'12.4'" ]
    [ "$(fact vbios)$(fact warp_size)" = NULLNULL ]
}

@test "the paper's five steps add up to its total" {
    measure --device 0 --size 4096 --method published
    [ "$(sql "SELECT count(*), abs(sum(CASE phase WHEN 'published_total' THEN -1 ELSE 1 END * median_ms)) < 1e-3
              FROM results WHERE placement = 'in'")" = '6|1' ]
}

@test "the ladder has four checked rungs" {
    measure --device 0 --size 256 --kind r2c --method ladder
    [ "$(sql "SELECT count(*), max(relative_error) < 1e-6 FROM results WHERE phase LIKE 'stream%'")" = '4|1' ]
}

@test "a library that idles from its second call is wrong in every method that calls twice, and has no speed" {
    FAKE_IDLE=1 run -1 measure --device 0 --size 256 --kind r2c --method steady,ladder
    [ "$(sql "SELECT group_concat(status) FROM cases")" = wrong,wrong ]
    [ "$(sql "SELECT count(*) FROM results")" = 0 ]
}

@test "what the card cannot hold or the library cannot do is no failure" {
    measure --device 0 --size 64,2^24 --kind c2c --precision double
    [ "$(sql "SELECT status, stage FROM cases ORDER BY status")" = $'skipped|allocate\nunsupported|plan' ]
    [[ $(sql "SELECT message FROM cases") == *"needs 0.50 GiB of device memory, and 0.06 GiB is free"* ]]
}

@test "a driver with no GPU is named as such" {
    unset CUDA_VISIBLE_DEVICES
    FAKE_NO_GPU=1 run -3 measure --size 64
    [[ $output == *"driver is installed, but finds no GPU"* ]]
}

@test "a case that cannot be confined is unsupported with the reason, and never timed on the whole device" {
    run -0 fftlab run --backend cufft --device 0 --size 64 --multiprocessors 8 --launches 1 --no-ceilings
    [[ $(sql "SELECT status || ' ' || message FROM cases WHERE multiprocessors = 8") == 'unsupported '*'green contexts'* ]]
    [ "$(sql "SELECT count(*) FROM results")" = 0 ]
}
