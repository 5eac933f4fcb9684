#!/usr/bin/env bats
# Whatever a label or a device is called, each format that programs read passes a parser that is not ours.
load archive

setup() {
    enter_scratch
    export LC_ALL=C.UTF-8
    # U+FFFF, U+FFFE, U+0085, U+2028, an escape, an emoji, and what is special in XML, JSON and CSV.
    ODD=$(printf 'a\xEF\xBF\xBF\xEF\xBF\xBE\xC2\x85\xE2\x80\xA8\x1B\xF0\x9F\x98\x80<&]]>\\|;,"z')
    local side launch
    {
        echo run,label,started,launch,host,device,driver,backend,kind,shape,batch,precision,placement,status,message,phase,time_ms
        for side in 1 2; do
            for launch in 1 2 3 4 5 6; do
                local quoted=\"${ODD//\"/\"\"}\"
                local start="r$side,${quoted%\"}$side\",2026-0$side-01,$launch,$quoted,$quoted,$side.0,cufft,c2c"
                echo "$start,8,1,single,out,ok,,execute,$side.00$launch"
                echo "$start,16,1,single,out,$( ((side == 1)) && echo ok || echo failed),$quoted,execute,1.00$launch"
            done
        done
    } | fftlab import -
}

# write FORMAT COMMAND...: into the file "out". A finding is no fault.
write() {
    fftlab "${@:2}" --format "$1" >out || [[ $? == 1 ]]
    iconv -f UTF-8 -t UTF-8 out >/dev/null
}

@test "JUnit is well-formed XML" {
    command -v xmllint >/dev/null || skip 'xmllint is absent'
    write junit compare latest~1 latest
    [[ $(xmllint --xpath 'count(//failure | //error)' out) == 2 ]]
}

@test "each JSON parses, and keeps the text" {
    for words in 'json export' 'gbench export' 'gbench-pooled export latest' 'json compare latest~1 latest' 'json history'; do
        # shellcheck disable=SC2086 # several words
        write $words
        jq -e '[.. | strings | select(contains("<&]]>\\|;,\"z"))] | length > 0' out
    done
}

@test "each CSV has rows as wide as its header, and keeps the text" {
    for words in export 'compare latest~1 latest' history; do
        # shellcheck disable=SC2086 # several words
        write csv $words
        run -0 sqlite3 :memory: '.import --csv out t' "SELECT DISTINCT substr(device, -11) FROM t"
        [[ $output == '<&]]>\|;,"z' ]]
    done
}
