# shellcheck shell=bash disable=SC2034
# What the other scripts share: where the project is, and how to set up and build it. It is sourced, not run.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
build=${VOLERY_BUILD:-$root/build}
cores=$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)

# Prints the comment that opens the running script.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

# Without apt (status 3), setup lists the packages; carry on, since the user may have them already.
set_up() { "$root/scripts/setup" "$@" >&2 || [ $? -eq 3 ]; }

# Runs a command, and shows what it printed only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    printf '%s\n' "$output" >&2
    return 1
}

# configure SOURCE FOLDER [CMAKE_OPTION...]. A folder that is already configured keeps its generator.
configure() {
    local source=$1 folder=$2
    shift 2
    if [ ! -f "$folder/CMakeCache.txt" ] && command -v ninja >/dev/null; then set -- -G Ninja "$@"; fi
    quietly cmake -S "$source" -B "$folder" "$@"
}

# compile FOLDER [TARGET]
compile() { quietly cmake --build "$1" --parallel "$cores" ${2:+--target "$2"}; }

# install_packages FOLDER installs what its package-lock.json pins.
install_packages() {
    (cd "$root/$1" && { npm ls >/dev/null 2>&1 || quietly npm ci --include=dev --ignore-scripts --no-audit --no-fund; })
}

# configure_web FOLDER [CMAKE_OPTION...] prepares FOLDER/web, where the WebAssembly modules are built.
configure_web() {
    install_packages . &&
        configure "$root/apps/web" "$1/web" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_TOOLCHAIN_FILE="$root/cmake/wasm32-wasi.cmake" "${@:2}"
}

# build_npm FOLDER [CMAKE_OPTION...] makes FOLDER/volery-VERSION.tgz, and prints its path.
build_npm() {
    local name
    configure_web "$@" && compile "$1/web" core && compile "$1/web" element &&
        quietly node "$root/bindings/js/tools/build.mjs" "$1/web" "$1/web/package" &&
        name=$(cd "$1/web" && npm pack ./package --silent) &&
        mv "$1/web/$name" "$1/" && echo "$1/$name"
}

# build_page FOLDER [CMAKE_OPTION...] makes FOLDER/volery.html.
build_page() {
    configure_web "$@" && compile "$1/web" explorer &&
        quietly node "$root/apps/web/build.mjs" "$1/web/explorer.wasm" "$1/volery.html"
}
