# What the tests use of bats 1.7, for the bats 1.2 of Ubuntu 22.04.
# shellcheck disable=SC2034 # the tests read these variables

BATS_FILE_TMPDIR=$BATS_RUN_TMPDIR/file-${BATS_TEST_FILENAME##*/}
mkdir -p "$BATS_FILE_TMPDIR"
BATS_TEST_TMPDIR=$(mktemp -d "$BATS_FILE_TMPDIR/XXXXXX")

# run [-STATUS | !] [--separate-stderr] COMMAND...
run() {
    local - run_expects='' run_errors=''
    set +eET
    while [[ $1 == -[0-9]* || $1 == '!' || $1 == --separate-stderr ]]; do
        if [[ $1 == --* ]]; then run_errors=$(mktemp "$BATS_FILE_TMPDIR/XXXXXX"); else run_expects=${1#-}; fi
        shift
    done
    if [[ $run_errors ]]; then
        output=$("$@" 2>"$run_errors") && status=0 || status=$?
        stderr=$(<"$run_errors")
        IFS=$'\n' read -rd '' -a stderr_lines <<<"$stderr" || true
    else
        output=$("$@" 2>&1) && status=0 || status=$?
    fi
    IFS=$'\n' read -rd '' -a lines <<<"$output" || true
    echo "$output" # shown if the test fails
    [[ -z $run_expects || $run_expects == "$status" || ($run_expects == '!' && $status != 0) ]]
}
