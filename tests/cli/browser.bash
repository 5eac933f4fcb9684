# Opens a file in headless Chromium, which can resolve no name, with a profile in the present folder.

# browse PAGE SCRIPT [CHROMIUM'S OPTIONS...] adds the script to a copy of the page, and prints what the page logs.
# PAGE may end in a #fragment. The sandbox does not start for root, or in most containers.
browse() {
    local page=${1%%#*}
    { sed '/^<\/body>$/,$d' "$page" && printf '<script>\n%s\n</script>\n' "$2"; } >browsed.html
    timeout 300 chromium --headless --no-sandbox --no-zygote --disable-gpu --no-first-run --disable-background-networking \
        --disable-component-update --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$PWD/profile" \
        --enable-logging=stderr --window-size=1280,900 "${@:3}" "file://$PWD/browsed.html${1#"$page"}" 2>&1 >/dev/null |
        sed -n 's/^\[[^]]*:CONSOLE[^]]*\] "\{0,1\}//p' | sed 's/", source: .*//'
}
