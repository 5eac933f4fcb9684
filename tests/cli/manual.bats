#!/usr/bin/env bats
# The man page and the completion agree with what the command itself says.
load common

commands() {
    fftlab --help | awk '/^  [a-z]/ { print $1 }'
}

options_of() {
    fftlab "$1" --help | sed -n 's/^  \(-., \)\?\(--[a-z][a-z0-9-]*\).*/\2/p'
}

# complete_line WORD...: what is offered for the last word.
complete_line() {
    # shellcheck source=/dev/null
    source "$BUILD/share/bash-completion/completions/fftlab"
    COMP_WORDS=(fftlab "$@") COMP_CWORD=$# COMPREPLY=()
    _fftlab || true
    echo "${COMPREPLY[*]}"
}

@test "the man page formats without a warning, and has every command and option" {
    groff -man -Tascii -P-cbou -ww -rLL=200n "$BUILD/share/man/man1/fftlab.1" >page 2>warnings
    [[ ! -s warnings && $(commands) == *spectrum* ]]
    for command in $(commands); do
        awk -v name="$command" '/^   fftlab / { on = $2 == name } on' page >section
        [[ -s section ]]
        for option in $(options_of "$command" | grep -vxE -- '--db|--help'); do
            grep -qe "$option" section
        done
    done
}

@test "the help of run names every shipped suite" {
    for suite in "$ROOT"/configs/*.ini; do
        fftlab run --help | sed -n '/^The suites/,/^$/p' | grep -qw "$(basename "$suite" .ini)"
    done
}

@test "completion offers every command and option" {
    for command in $(commands); do
        [[ " $(complete_line '') " == *" $command "* ]]
        [[ $(complete_line "$command" -- | xargs -n 1 printf '%s\n' | sort) == "$(options_of "$command" | sort)" ]]
    done
}

@test "completion offers values, suites and runs, and leaves files to the shell" {
    [[ $(complete_line spec) == spectrum ]]
    [[ $(complete_line spectrum --window h) == hann ]]
    [[ $(complete_line run --precision = d) == double ]]
    [[ $(complete_line run --backend vkfft-o) == vkfft-opencl && $(complete_line tune --planner p) == patient ]]
    [[ $(complete_line compare --phase execute_c) == execute_cold ]]
    [[ $(complete_line run qu) == quick ]]
    [[ $(complete_line report la) == latest ]]
    [[ -z $(complete_line report --db la) && -z $(complete_line report -o la) ]]
}
