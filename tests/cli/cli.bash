# shellcheck shell=bash
# shellcheck source=tests/lib/test.bash
source "$(dirname "${BASH_SOURCE[0]}")/../lib/test.bash"

# One process of Debian's MPICH, with no launcher: rank [NAME=VALUE...]
rank() {
    use_stack debian-mpich
    "$LIMIT" 120 env LD_PRELOAD="$LIBRARY" "$@" "$(build tests/loader/plain.c)"
}

# An installed tree of this test's own, so that it may have a site file.
own_prefix() {
    local prefix=${1:-prefix}
    mkdir -p "$prefix"/{bin,lib,etc}
    cp "$MPIMEND" "$prefix/bin" && cp "$LIBRARY" "$prefix/lib"
    MPIMEND=$PWD/$prefix/bin/mpimend LIBRARY=$PWD/$prefix/lib/libmpimend.so
}
