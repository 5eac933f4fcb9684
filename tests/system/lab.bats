#!/usr/bin/env bats
# The files for a lab's own tools, read by those tools.
load ../cli/common

LAB=$ROOT/configs/lab

setup() {
    enter_scratch
    mkdir workers && ln -s "$ROOT/tests/support/scripted-worker" workers/cufft
    export FFTLAB_WORKERS=$PWD/workers
}

baseline() {
    fftlab baseline --size 64,128 --backend cufft --launches 2 --runs 3 --no-ceilings
}

@test "promtool accepts the metrics of a check, a versus and a fleet" {
    baseline
    echo 'wrong cufft measure 64 *' >script
    run -1 fftlab check --no-pdf --write prometheus=check.prom
    promtool check metrics <check.prom
    run -3 fftlab fleet --write prometheus=fleet.prom
    promtool check metrics <fleet.prom
    FFTLAB_WORKERS='' fftlab versus --backend fftw --size 64 --threads 1 --library default --library default \
        --time-limit 2 --threshold 50 --write prometheus=versus.prom
    promtool check metrics <versus.prom
}

@test "the alerts fire on a finding, and when no check has run" {
    cat >test.yml <<END
rule_files: [$LAB/alerts.yml]
tests:
  - interval: 10m
    input_series:
      - {series: 'fftlab_status{kind="check",instance="n1"}', values: '1x400'}
      - {series: 'fftlab_measured_timestamp_seconds{kind="check",instance="n1"}', values: '0x400'}
    promql_expr_test:
      - {expr: 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 2h,
         exp_samples: [{labels: '{alertname="FftlabFinding"}', value: 1}]}
      - {expr: 'count(ALERTS{alertname="FftlabNotChecked",alertstate="firing"})', eval_time: 50h, exp_samples: [{value: 1}]}
  - interval: 10m
    promql_expr_test:
      - {expr: 'count(ALERTS{alertname="FftlabNotChecked",alertstate="firing"})', eval_time: 2h, exp_samples: [{value: 1}]}
evaluation_interval: 10m
END
    promtool test rules test.yml
}

@test "systemd accepts the service and the timer" {
    run -0 systemd-analyze verify "$LAB/fftlab-check.service" "$LAB/fftlab-check.timer"
    [[ $output != *fftlab-check* ]]
}

@test "the ReFrame test passes, and fails on a regression" {
    baseline
    local reframe=("$BUILD/reframe/bin/reframe" -c "$LAB/reframe_check.py" -S "archive=$PWD/fftlab.db" -r)
    PYTHONDONTWRITEBYTECODE=1 run -0 "${reframe[@]}"
    [[ $output == *'worst_ratio: 1'* ]]
    echo 'wrong cufft measure 64 *' >script
    PYTHONDONTWRITEBYTECODE=1 run -1 "${reframe[@]}" -S "prerun_cmds=cp $PWD/script ."
    [[ $output == *'sanity error: Regression'* ]]
}

@test "the GitLab job's script writes the files that the job keeps, and fails on a finding" {
    baseline
    echo 'wrong cufft measure 64 *' >script
    run -1 sh -c "$(sed -n 's/^    - //p' "$LAB/gitlab-ci.yml")"
    grep -q '<failure' "$(sed -n 's/^ *junit: //p' "$LAB/gitlab-ci.yml")"
    grep -q 'c2c 64' "$(sed -n 's/^ *paths: \[\(.*\)\]/\1/p' "$LAB/gitlab-ci.yml")"
}
