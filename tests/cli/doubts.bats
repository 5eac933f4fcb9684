#!/usr/bin/env bats
# Files that are read as they stand, with a warning that they may mean something else.
# shellcheck disable=SC2154 # bats sets $stderr
load archive

HEADER=run,launch,device,backend,kind,shape,batch,precision,placement,phase,time_ms

# row RUN LAUNCH BACKEND SHAPE TIME [MORE]
row() {
    echo "$1,$2,Acme,$3,c2c,$4,1,single,out,execute,$5${6+,$6}"
}

@test "an unknown column is pointed out where it differs within a case" {
    { echo $HEADER,power_cap && row a 1 cufft 8 0.02 300 && row a 2 cufft 8 0.04 150 && row a 3 cufft 8 0.03 100; } >a.csv
    run -0 --separate-stderr fftlab import a.csv
    [[ $stderr == *"a.csv:3: column 12, 'power_cap', is not known, and its values differ within one case"* ]]
    [[ $(wc -l <<<"$stderr") == 1 && $(sql 'SELECT median_ms FROM results') == 0.03 ]]
    run -0 fftlab import - < <(sed s/power_cap/thread/ a.csv)
    [[ $output == *"did you mean 'threads'"* ]]
}

@test "an unknown column that only differs between cases, or numbers the rows, is passed over" {
    { echo $HEADER,power_cap && row a 1 cufft 8 0.02 300 && row a 2 cufft 8 0.02 300 && row a 1 cufft 16 0.04 150 &&
        row b 1 cufft 8 0.02 100; } | awk '{ print (NR > 1 ? NR : "") "," $0 }' >a.csv
    run -0 --separate-stderr fftlab import a.csv
    [[ -z $stderr ]]
}

@test "a back end that is near a known one is kept, with a suggestion" {
    for pair in cuftt:cufft cufft.:cufft ｃｕｆｆｔ:cufft fttw:fftw vkfft_cuda:vkfft-cuda rocftt:rocfft; do
        { echo $HEADER && row a 1 "${pair%:*}" 8 0.02 && row b 1 "${pair%:*}" 8 0.02; } >a.csv
        run -0 --separate-stderr fftlab import a.csv --db "$pair.db"
        [[ $stderr == *"'${pair%:*}'"*"did you mean '${pair#*:}'?" && $(wc -l <<<"$stderr") == 1 ]]
        [[ $(sql 'SELECT DISTINCT backend FROM cases' "$pair.db") == "${pair%:*}" ]]
    done
    { echo $HEADER && for name in cuFFT clfft rocfft homemade; do row a 1 $name 8 0.02; done; } >a.csv
    run -0 --separate-stderr fftlab import a.csv
    [[ -z $stderr ]]
}

@test "Windows-1252 is assumed with a warning, and --encoding names any other" {
    { echo $HEADER && row стенд 1 cufft 8 0.02; } >utf8.csv
    iconv -f UTF-8 -t cp1251 utf8.csv >a.csv
    run -0 fftlab import a.csv --db assumed.db
    [[ $output == *'Windows-1252 was assumed'* && $(sql 'SELECT label FROM cases' assumed.db) == ñòåíä ]]
    for encoding in cp1251 KOI8-R shift_jis UTF-32 utf-8; do
        iconv -f UTF-8 -t $encoding utf8.csv >a.csv
        run -0 --separate-stderr fftlab import a.csv --encoding $encoding --db $encoding.db
        [[ -z $stderr && $(sql 'SELECT label FROM cases' $encoding.db) == стенд ]]
    done
    contents cp1251.db | iconv -f UTF-8 -t cp1251 >a.json
    run -0 fftlab import a.json --db json.db
    [[ $output == *'Windows-1252 was assumed'* ]]
    [[ $(fftlab import a.json --encoding cp1251 --db named.db) == *стенд* ]]
    refused 2 "'cp9' is not known" import utf8.csv --encoding cp9
    refused 2 'utf8.csv is not text in the encoding ascii' import utf8.csv --encoding ascii
}

@test "commas between thousands part a list, and the warning says how to write one number" {
    printf 'backend = fftw\nsize = 65,536\n' >a.ini
    run -0 --separate-stderr fftlab run a.ini --dry-run
    [[ $stderr == *"a.ini:2: size: '65,536' is read as 65 and 536; for one number write 65536"* && $output == *' 536 '* ]]
    for pair in 16,384:16384 1024,32,768:32768 16,777,216:16777216 8x1,536:1536; do
        run -0 fftlab run --backend fftw --size "${pair%:*}" --dry-run
        [[ $output == *"warning: --size: "*"write ${pair#*:},"* ]]
    done
    run -0 fftlab run --backend fftw --size 8 --batch 1,500 --dry-run
    [[ $output == *'--batch: '*'write 1500,'* ]]
    for list in 64,128,256 '65, 536' 100,200 1024,243 2^10,243 8,16; do
        run -0 fftlab run --backend fftw --size "$list" --dry-run
        [[ $output != *warning* ]]
    done
}
