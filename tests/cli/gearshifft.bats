#!/usr/bin/env bats
# gearshifft's files as labs have them. import.bats has its layouts of columns.
# shellcheck disable=SC2154 # bats sets $stderr
load archive

TITLE='"Acme 7", "CC", 8.0, "CUDA Runtime", 11020, "cufft", 10400,"NumberWarmups",1,"CurrentTime",1700000000'

# results LIBRARY NX:SUCCESS...: a header, and two passes for each length.
results() {
    local item
    echo 'library,inplace,complex,precision,dim,nx,ny,nz,run,id,success,Time_FFT [ms],Time_Total [ms],Error_Mismatches'
    for item in "${@:2}"; do
        echo "$1,Inplace,Complex,float,1,${item%%:*},0,0,0,1,\"${item#*:}\",0.9,9,0"
        echo "$1,Inplace,Complex,float,1,${item%%:*},0,0,1,1,$([[ $item == *:Success ]] && echo Success || echo Skipped),0.5,3.5,0"
    done
}

@test "a title is read with or without its semicolon" {
    for start in '; ' '' '# ' $'Our results, week 3\n'; do
        for context in '; ' ''; do
            { echo "$start$TITLE" && echo "$context\"Time_ContextCreate [ms]\", NA" && results CuFFT 8:Success; } >a.csv
            rm -f fftlab.db
            run -0 --separate-stderr fftlab import a.csv
            [[ -z $stderr && $(sql 'SELECT device, library_version, substr(started, 1, 10), phase, median_ms FROM results' |
                paste -sd' ') == 'Acme 7|10.4.0|2023-11-14|execute_first|0.5 Acme 7|10.4.0|2023-11-14|total|3.5' ]]
        done
    done
}

@test "a key of the title is never taken for the device" {
    { echo '; "Time_ContextCreate [ms]", NA' && results CuFFT 8:Success; } >a.csv
    refused 2 'the device is not named' import a.csv
}

@test "the libraries behind FFTW's interface are back ends on an unnamed CPU" {
    for pair in Fftw_mkl_gnuwrapper:mkl Fftw_mkl_intelwrapper:mkl Fftw_ESSL:essl Fftw_ARMPL:armpl; do
        { echo '"PlanRigor","estimate","UsedThreads",8' && results "${pair%:*}" 8:Success; } >a.csv
        run -0 --separate-stderr fftlab import a.csv --db "$pair.db"
        [[ -z $stderr && $(sql 'SELECT backend, device, threads FROM cases' "$pair.db") == "${pair#*:}|unnamed CPU|8" ]]
    done
}

@test "a case that could not run is no failure, and no regression" {
    while IFS='|' read -r expected text; do
        { echo "; $TITLE" && results CuFFT "8:$text"; } >a.csv
        rm -f fftlab.db
        fftlab import a.csv
        [[ $(sql 'SELECT status, message FROM cases') == "$expected|$text" ]]
    done <<'END'
skipped|Not enough GPU memory available. 9<17 (bytes)
skipped|FFT data exceeds physical memory. 9<17 (bytes)
skipped|CUDA error cufft CUFFT_ALLOC_FAILED [2] cufft.hpp:1 cufftGetSize1d(plan, n)
skipped|CUDA error out of memory [2]
skipped|OpenCL error CL_MEM_OBJECT_ALLOCATION_FAILURE [-4]
skipped|std::bad_alloc
unsupported|Unsupported lengths.
unsupported|OpenCL error CLFFT_NOTIMPLEMENTED [4097]
unsupported|CUDA error cufft CUFFT_NOT_SUPPORTED [16]
failed|CUDA error an illegal memory access was encountered [77]
END
    { echo "; $TITLE" && results CuFFT 8:Success 16:Success; } >base.csv
    { echo "; $TITLE" && results CuFFT 8:Success '16:Not enough GPU memory available.' '19:Unsupported lengths.'; } >new.csv
    fftlab import base.csv new.csv
    fftlab compare base new
}

@test "a file has the digest that the first release gave it, so an old archive still knows it" {
    results Fftw_mkl_gnuwrapper 8:Success '16:FFT data exceeds physical memory.' >a.csv
    fftlab import a.csv --device Mine
    [[ $(contents | jq -r '.runs[0].facts["import.digest"]') == cfbdcc1d07fae7b89439afda465c588b ]]
}

@test "a bad total costs only itself, and a column that splits a case is pointed out" {
    { echo "; $TITLE" && results CuFFT 8:Success | sed '1s/$/,cap/; 2,$s/$/,300/' &&
        results CuFFT 8:Success | sed '1d; s/,3.5,/,-1,/; s/$/,150/'; } >a.csv
    run -0 fftlab import a.csv
    [[ $output == *"a.csv:6: Time_Total [ms]: '-1' is not a time"* && $output == *"'cap', is not known"* ]]
    [[ $(sql 'SELECT phase, samples FROM results ORDER BY 1' | paste -sd' ') == 'execute_first|2 total|1' ]]
}
