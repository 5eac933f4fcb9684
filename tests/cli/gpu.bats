#!/usr/bin/env bats
# cuFFT on a real GPU.
load common

setup() {
    enter_scratch
    needs_worker cufft 'the CUDA Toolkit'
    needs_gpu
}

@test "GPU: every kind, precision and placement is right, and is timed behind the gate" {
    fftlab run --backend cufft --device 0 --size 64,1009,151x2229,8x6x5 --batch 3 --kind c2c,c2c-inverse,r2c,c2r \
        --precision single,double --placement in,out --launches 1 --no-ceilings
    [ "$(sql "SELECT status, count(*) FROM cases GROUP BY status")" = 'ok|64' ]
    [ "$(sql "SELECT min(value) FROM attempt_fact WHERE name = 'gated'")" = 1 ]
    [ "$(sql "SELECT count(*) FROM results WHERE phase = 'execute_graph'")" = 64 ]
}

@test "GPU: the paper's method and the ladder are right" {
    fftlab run --backend cufft --device 0 --size 2^18 --kind r2c --signal paper --method published,ladder --launches 1
    [ "$(sql "SELECT count(*) FROM results")" = 10 ]
    [ "$(sql "SELECT count(*) FROM reading WHERE value > 0")" = 4 ]
}

@test "GPU: long half-precision real batches are right in place" {
    fftlab run --backend cufft --device 0 --size 2^16,512x512 --batch 3 --kind r2c,c2r --precision half --placement in \
        --launches 1 --no-ceilings
    [ "$(sql "SELECT status, count(*) FROM cases GROUP BY status")" = 'ok|4' ]
}
