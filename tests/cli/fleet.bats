#!/usr/bin/env bats
# fleet, and compare --across-devices.
# shellcheck disable=SC2016,SC2154 # the programs are awk's; bats sets $stderr
load common

# cards COUNT RULE [RUNS]: imports three launches of four lengths on cards that differ by up to 2%. RULE is awk.
# It sees card, run, n and phase, and may set factor, status, model, driver, backend, threads or calls.
cards() {
    awk -v cards="$1" -v runs="${3:-1}" 'BEGIN {
        print "run,started,host,device,device_uuid,driver,backend,launch,kind,shape,batch,precision,placement,threads,executed,phase,time_ms,status"
        split("execute upload_pinned", names)
        for (card = 1; card <= cards; card++) for (run = 1; run <= runs; run++) for (launch = 1; launch <= 3; launch++)
        for (n = 1024; n <= 8192; n *= 2) for (p = 1; p <= 2; p++) {
            phase = names[p]; factor = 1; status = "ok"; model = "A1"; driver = 550; backend = "cufft"; threads = calls = ""
            '"$2"'
            seed = (seed * 75 + 74) % 65537
            time = n / 1024 * factor * (1 + card * 7 % 11 / 500) * (0.997 + seed / 11000000)
            if (status != "absent")
                printf "c%d-%d,2026-01-%02d,node%d,Acme %s,GPU-%d,%s,%s,%d,c2c,%d,1,single,out,%s,%s,%s,%s,%s\n", card, run, run,
                    card, model, card, driver, backend, launch, n, threads, calls, phase, status == "ok" ? time : "", status
        }
    }' | fftlab import - >/dev/null
}

# Turns the archive's cases up to that length into ones on eight multiprocessors.
confine_up_to() {
    fftlab export --format json | jq --argjson most "$1" \
        '.version = 2 | (.runs[].targets[].cases[] | select(.shape | tonumber <= $most)).multiprocessors = 8' >cards.json
    rm fftlab.db && fftlab import cards.json >/dev/null
}

said() {
    tr -s ' \n' ' ' <<<"$output"
}

# The cards and phases that have a verdict in some row.
called() {
    fftlab fleet --format json |
        jq -r --arg verdict "$1" '[.results[] | select(.verdict == $verdict) | "\(.device_uuid):\(.phase)"] | unique | join(" ")'
}

@test "fleet names a slow card and a half link, and no other" {
    cards 16 'factor = card == 6 && p == 1 ? 1.08 : card == 13 && p == 2 ? 2 : 1'
    run -1 fftlab fleet
    [[ ${lines[0]} == '2 of 16 cards are slower than their peers; up to '* ]]
    [[ $(said) == *'GPU-6 on node6 cufft execute 4 of 4 +'[89].*'GPU-13 on node13 cufft upload_pinned 4 of 4 +9'* ]]
    [ "$(called slower)" = 'GPU-13:upload_pinned GPU-6:execute' ]
    run -1 fftlab fleet --format csv
    [[ ${#lines[@]} == 129 && ${lines[0]} == host,device,device_uuid,backend,kind,*,phase,ratio,verdict,* ]]
    run -3 fftlab fleet --phase plan,execute --case 1024 host=node1
    run -2 fftlab fleet --case r2c
}

@test "fleet says what differs in a slow card, and names a handicap that cost nothing" {
    cards 8 'factor = card == 2 && p == 1 ? 1.2 : 1'
    fftlab export --format json | jq '.runs[].targets[] |= (.device_uuid as $card
        | .facts = {pcie_lanes: 16, power_limit_w: 700, vbios: "96.01", sm_clock_mhz: 1980}
        + ({"GPU-2": {power_limit_w: 350, vbios: "96.00"}, "GPU-5": {pcie_lanes: 8}, "GPU-6": {vbios: "96.02"}}[$card] // {})
        | .cases[].attempts[].facts = {load_sm_clock_mhz: ({"GPU-2": 1410, "GPU-7": 1965}[$card] // 1980)}
        + if $card == "GPU-2" then {throttle: "power cap"} else {} end)' >cards.json
    rm fftlab.db && fftlab import cards.json
    run -1 fftlab fleet
    [[ $(said) == *'GPU-2 on node2 '*'1410 MHz (peers: 1980 MHz)'*'350 W (peers: 700 W)'*'VBIOS 96.00 (peers: 96.01)'* ]]
    [[ $(said) == *'GPU-2 on node2 '*'power cap'* && $(said) == *'GPU-5 on node5: PCIe lanes 8 (peers: 16)'* ]]
    [[ $output != *GPU-6* && $output != *GPU-7* ]]
}

@test "several slow cards do not hide each other, and one slow case is named" {
    cards 12 'factor = card <= 5 ? 1.1 : card == 9 && n == 2048 && p == 1 ? 1.6 : 1'
    [ "$(called slower)" = 'GPU-1:execute GPU-2:execute GPU-3:execute GPU-4:execute GPU-5:execute GPU-9:execute' ]
    run -1 fftlab fleet --all
    [[ $(said) == *'GPU-9 execute 1 of 4'*'GPU-9 on node9: c2c 2048 single out, whose execute takes 1.6'* ]]
}

@test "another model is no peer, and too few peers give no verdict" {
    cards 11 'if (card > 4) { model = "B2"; factor = 2 } if (card > 8) { model = "C3"; factor = card }'
    run -3 --separate-stderr fftlab fleet
    [ "${lines[0]}" = 'Incomplete: None of 8 cards is slower than its peers; 3 cards could not be judged' ]
    [[ $(said) == *'Not judged: GPU-9 on node9'*'GPU-11 on node11'* ]]
    run -3 --separate-stderr fftlab fleet device=C3
    [[ ${lines[0]} == 'Too few peers'* ]]
}

@test "a card on other software is held against most of its model" {
    cards 14 'if (card > 8) driver = card > 12 ? 590 : 580; if (card > 8 && card != 14) factor = 1.2'
    run -1 fftlab fleet
    [[ ${lines[0]} == '5 of 14 cards are slower than their peers'* ]]
    [[ $(said) == *'GPU-13 on node13 '*'Driver 590 (peers: 550)'* && $output != *GPU-14* ]]
    run -0 fftlab fleet driver=580
}

@test "a card that fails is a finding, and one that skipped everything is named" {
    cards 6 'if (card == 2) status = "skipped"; if (card == 3 && n == 1024) status = "unsupported"'
    run -1 fftlab fleet --all
    [ "${lines[0]}" = '1 card fails where others work; 1 card could not be judged' ]
    run -3 fftlab fleet --case 2048 --all
    [[ $(said) == *'Not judged - GPU-2 on node2: 1 case, c2c 2048 single out: skipped'* ]]
}

@test "one slow run makes no card sick, but a slow latest run is doubted" {
    cards 8 'factor = card == 2 && run == 2 || card == 3 && run == 3 || card == 4 && run < 3 ? 1.2 : 1' 3
    run -0 fftlab fleet
    [[ $(said) == *'GPU-3 on node3: in execute, its latest run is slow'*'GPU-4 on node4: in execute, its usual run'* ]]
    [[ $output != *GPU-2* ]]
}

@test "devices whose launches scatter widely are allowed more" {
    cards 30 'factor = (1 + (launch - 2) / 12) * (card == 3 ? 1.2 : card == 4 ? 1.6 : 1)'
    [[ $(called slower) == GPU-4:execute* ]]
}

@test "a card that is wrong is named, and one that lacks a phase or a case is still judged" {
    cards 8 'if (card == 2 && n == 1024) status = "wrong"; if (card == 3) { factor = 1.1; if (p == 2 || n == 8192) status = "absent" }'
    run -1 fftlab fleet --all
    [ "${lines[0]}" = '1 of 8 cards is slower than its peers; 1 card fails where others work' ]
    [[ $(said) == *'GPU-3 execute 3 of 3'*'GPU-2 on node2: 1 case, c2c 1024 single out: wrong'* ]]
}

@test "the report has a section on the fleet only where there is one" {
    cards 5 'factor = card == 5 ? 1.2 : 1'
    fftlab report all --no-reference -o all.md
    grep -q 'Each device against its peers' all.md
    grep -q 'Look at GPU-5 on node5' all.md
    fftlab report host=node1 host=node5 --no-reference -o two.md
    run ! grep -q 'its peers' two.md
}

@test "a library that ranks two models the other way is named" {
    cards 4 'if (card > 2) backend = "vkfft-cuda"; if (card % 2 == 0) { model = "B2"; factor = card == 2 ? 2 : 0.5 }'
    run -0 fftlab compare device=A1 device=B2 --across-devices
    [[ ${lines[0]} == *'Acme A1 is '* && $output == *'But with vkfft-cuda, Acme B2 is '* ]]
}

@test "a slower model is no regression, in any format" {
    cards 2 'if (card == 2) { model = "B2"; factor = n == 1024 ? 8 : 2; if (n == 8192) status = "skipped" }'
    run -0 fftlab compare device=A1 device=B2 --across-devices --write junit=a.xml --write csv=a.csv --write markdown=a.md --all
    [[ $(said) == *'Acme B2 takes 3.1'[45]*'as long as Acme A1. That is the geometric mean of 3 cases'* ]]
    [[ $(said) == *'c2c 8192 single out: skipped on the new side'* ]]
    grep -q 'failures="0" errors="0" skipped="1"' a.xml
    grep -q '^Acme B2,GPU-2,cufft,c2c,2048,.*,execute,1.9[78][0-9]*,1.9[0-9]*,[0-9.]*,slower,,,Acme A1,' a.csv
    run -3 fftlab compare device=A1 device=B2 --across-devices --strict --all
    run -2 fftlab compare device=A1 all --across-devices --all
}

@test "part of a card neither hides a slow card nor passes for one" {
    cards 12 'factor = card == 3 && p == 1 && n == 8192 ? 1.07 : card == 9 && p == 1 && n < 8192 ? 2 : 1'
    confine_up_to 4096
    run -1 fftlab fleet
    [[ $(said) == *'GPU-3 on node3 cufft execute 1 of 1 +'[678].* && $output != *GPU-9* ]]
    run -1 fftlab fleet --case multiprocessors
    [[ $(said) == *'GPU-9 on node9 cufft execute 3 of 3'* && $output != *GPU-3* ]]
    run -2 fftlab fleet --case 1024
    [[ $(said) == *"'--case multiprocessors' takes confined cases"* ]]
}

@test "a comparison gives parts of a card a mean of their own" {
    cards 1 'if (run == 2) { driver = 560; factor = n == 1024 ? 8 : 2 }' 2
    confine_up_to 1024
    run -1 fftlab compare driver=550 driver=560 --all
    [[ $(said) =~ (1.99|2.00).' on cufft' && $(said) =~ (7.9|8.0)..' on parts of a card' ]]
}

@test "part of a card is in no mean of two models" {
    cards 2 'if (card == 2) { model = "B2"; factor = n == 1024 ? 8 : 2 }'
    confine_up_to 1024
    run -0 fftlab compare device=A1 device=B2 --across-devices --strict
    [[ $(said) == *'Acme A1 is 1.9'?' times as fast as Acme B2, over 3 cases'* && $output != *multiprocessors* ]]
    run -0 fftlab compare device=A1 device=B2 --across-devices --case multiprocessors
    [[ $(said) == *'Acme A1 is 7.9'*'over 1 case'*'One case does not rank the models'* ]]
}

@test "a comparison has a mean for each back end" {
    cards 2 'if (card == 2) { model = "C3"; backend = "fftw"; threads = 8; factor = run }' 2
    run fftlab compare date=2026-01-01 date=2026-01-02 --all
    [[ $(said) =~ (0.99|1.00).' on cufft' && $(said) =~ (1.99|2.00).' on fftw' ]]
}

@test "counts weigh the mean of two models" {
    cards 2 'calls = n == 1024 ? 1400 : 100; if (card == 2) { model = "B2"; factor = n == 1024 ? 3 : 1 }'
    run -0 fftlab compare device=A1 device=B2 --across-devices --format json
    # Half of the base's time is in the case that takes three times as long. The cards differ by 0.8%.
    jq -e '.pairs[0] | .weighted and (.mean | .low < 1.984 and .high > 1.984 and .high < 2.01)' <<<"$output"
    jq -e '.pairs[0].geometric_means.execute.ratio | . > 1.3 and . < 1.315' <<<"$output"
}

@test "models with different libraries are paired by problem, and several cards count once each" {
    cards 4 'if (card == 4) { model = "C3"; backend = "fftw"; threads = 8; factor = 10 }' 2
    run -0 fftlab compare device=A1 device=C3 --across-devices --format json
    [ "$(jq -c '.results[0] | [.threads, .replicate, .base_replicates, .verdict]' <<<"$output")" = '[8,"card",3,"slower"]' ]
}

@test "a card whose run was cut short is not judged, nor are cards that all fail most cases" {
    cards 8 'if (card == 2 && n > 1024) status = "absent"'
    run -3 fftlab fleet
    [[ $(said) == *'1 card could not be judged'*'GPU-2 on node2'* ]]
    rm fftlab.db
    cards 8 'if (n > 1024) status = "wrong"'
    run -3 fftlab fleet
    rm fftlab.db
    cards 8 'if (n > 1024) status = "unsupported"'
    run -0 fftlab fleet
}

@test "the answer fits on a screen however many cards are slower" {
    cards 64 'factor = card % 4 ? 1 : 1.3'
    run -1 fftlab fleet
    [[ ${lines[0]} == '16 of 64 cards are slower'* && $(wc -l <<<"$output") -le 24 ]]
}

@test "an imported CPU is a host, and a result too noisy to mean anything has no interval" {
    {
        echo run,launch,host,device,backend,kind,shape,batch,precision,placement,phase,time_ms
        for host in 1 2 3 4; do
            printf "r$host,%s,n$host,Xeon,fftw,c2c,64,1,single,out,execute,%s\n" 1 "0.000$host" 2 "$host"
        done
    } | fftlab import -
    run fftlab fleet --all
    [[ $output == *'4 hosts'* && $output != *card* ]]
    run fftlab compare r1 r2 --all
    [[ $output == *'very wide'* && ! $output =~ [0-9]e[-+][0-9] && $output != *card* ]]
}
