# Run `mpimend selftest --deep` on the stack that use_stack has chosen.
# shellcheck shell=bash

# deep [NAME=VALUE...] [OPTION...]
deep() {
    local settings=() compiler=("$ROOT/tests/lib/cached-cc" "$BUILD/tests/$STACK/deep")
    compiler+=("${STACK_CFLAGS[@]}" '-Wl,--no-as-needed' "${STACK_LIBS[@]}")
    while [[ ${1-} == [A-Z]*=* ]]; do
        settings+=("$1")
        shift
    done
    env "$(preload "$BUILD/tests/one_session.so")" "${settings[@]}" "$MPIMEND" selftest --deep --cc "${compiler[*]}" \
        --launcher "${LAUNCHER[*]}" "$@"
}

# The same with the odd ranks bare, and every fix forced on for the others.
deep_alternate() {
    local LAUNCHER=("$ROOT/tests/lib/odd-ranks-bare" "${LAUNCHER[@]}")
    deep MPIMEND_ALL_RANKS=off MPIMEND_FIX=on "$@"
}
