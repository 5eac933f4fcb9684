#!/usr/bin/env bats
# What `fftlab submit` does short of a cluster. tests/system/slurm.bats has the rest.
load scripted

@test "submit checks its request before it looks for Slurm" {
    run -2 fftlab submit quick
    [[ $output == *"--nodes LIST or --gpus LIST"* ]]
    run -2 fftlab submit quikc --nodes n1
    [[ $output == *quick* ]]
    run -2 fftlab submit --nodes n1 --sbatch qos=long
    PATH=$BUILD/bin run -3 fftlab submit --nodes n1
    [[ $output == *"cannot run Slurm's sinfo"* ]]
}

@test "submit asks for all the GPUs of a node, however sinfo lists them" {
    mkdir bin
    printf '#!/bin/sh\necho "%s"\n' $'a|mixed|gpu:h100:4(S:0,1),gpu:t4:1(S:0),mps:400\nb|idle~|(null)\nc|down*|gpu:2' >bin/sinfo
    printf '#!/bin/sh\nprintf "%%s\\n" a b c\n' >bin/scontrol
    chmod +x bin/*
    PATH=$PWD/bin:$PATH run -0 fftlab submit quick --nodes a,b,c --gpus T4 --launches 2 --dry-run
    [[ ${lines[0]} == *"c is left out: the node is down* (not responding)" ]]
    [[ ${lines[1]} == *"--nodelist=a --gres=gpu:5 "*measure.sh*" a --launches"?"2 -- quick" ]]
    [[ ${lines[2]} == *"--nodelist=b --time="* && ${lines[3]} == *"--hold --gres=gpu:t4:1 "* ]]
    [[ ${lines[4]} == *merge.sh* && ${#lines[@]} == 5 ]]
}

@test "submit leaves out the nodes on which a job would not start, unless it has their reservation" {
    mkdir bin
    printf '#!/bin/sh\ncat nodes\n' >bin/sinfo
    printf '#!/bin/sh\ncut -d"|" -f1 nodes\n' >bin/scontrol
    chmod +x bin/*
    printf '%s|gpu:t4:1\n' 'ok1|idle' 'ok2|allocated+' 'ok3|idle#' 'ok4|mixed@' 'ok5|completing' 'ok6|planned' >nodes
    printf '%s|gpu:a2:1\n' 'no1|idle*' 'no2|mixed*' 'no3|unknown' 'no4|draining' 'no5|maint*' \
        'held1|maint' 'held2|reserved' 'held3|allocated$' >>nodes
    submitted() {
        PATH=$PWD/bin:$PATH fftlab submit quick --nodes all --dry-run "$@" | grep -oP 'nodelist=\K\w+' | xargs
    }
    [ "$(submitted)" = 'ok1 ok2 ok3 ok4 ok5 ok6' ]
    [ "$(submitted --sbatch=--reservation=mine)" = 'ok1 ok2 ok3 ok4 ok5 ok6 held1 held2 held3' ]
    PATH=$PWD/bin:$PATH run -0 fftlab submit quick --gpus t4,a2 --dry-run
    [[ $output == *'gpu-a2 is left out'* && $output != *gpu:a2:1* ]]
}

@test "a job whose GPUs are hidden by a broken driver is not ok" {
    local words=(--size 64 --backend 'cufft,fftw' --launches 1 --no-ceilings)
    export SLURMD_NODENAME=n1
    SLURM_JOB_GPUS=0 "$ROOT/configs/slurm/measure.sh" fftlab . sound "${words[@]}"
    script 'error cufft describe'
    "$ROOT/configs/slurm/measure.sh" fftlab . cpu "${words[@]}"
    SLURM_JOB_GPUS=0 run -3 "$ROOT/configs/slurm/measure.sh" fftlab . gpu "${words[@]}"
    [[ $(<sound.status) == ok && $(<cpu.status) == ok && $(<gpu.status) == 'cuFFT was left out on n1: '?* ]]
}

@test "the merge job leaves out a damaged archive alone, and names it" {
    mkdir jobs
    "$BUILD/tests/made-up-run" jobs/good.db
    echo rubbish >jobs/bad.db
    echo ok | tee jobs/good.status >jobs/bad.status
    printf '%s\n' 'bad 1' 'good 2' >jobs/jobs
    run -1 "$ROOT/configs/slurm/merge.sh" fftlab jobs fftlab.db
    [[ $(<jobs/summary.txt) == bad*"not merged: "*bad.db*"Merged 1 of 2"*"Failed: bad" ]]
    [[ $(sql 'SELECT count(DISTINCT run) FROM cases') == 1 ]]
}
