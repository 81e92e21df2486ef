# A process that uses none of the libraries is left alone, whatever the settings say.
load loader

LOUD=(MPIMEND_VERBOSE=on MPIMEND_FIX=on MPIMEND_CHECK=collective MPIMEND_MISTYPED=1 MPIMEND_LOG=log)

same() {
    run "$@"
    local bare_status=$status bare_output=$output
    run env LD_PRELOAD="$LIBRARY" "${LOUD[@]}" "$@"
    assert_status "$bare_status"
    assert_output "$bare_output"
    [[ ! -e log ]] || fail "it logged: $(cat log)"
}

@test "descriptors, signals, errno and status are as they are bare" {
    plain state state.c
    same ./state
    assert_status 7
    assert_contains 'descriptor 2'
}

@test "a shell" {
    # shellcheck disable=SC2016 # that shell expands it
    same bash -c 'trap -p; ls /proc/self/fd; yes | head -n 1; echo "${PIPESTATUS[*]}"; exit 3'
    assert_status 3
}

@test "Python, with a library loaded and unloaded" {
    same /usr/bin/python3 -c 'import ctypes, _ctypes; _ctypes.dlclose(ctypes.CDLL("libresolv.so.2")._handle); print(6 * 7)'
    assert_output 42
}

@test "a compiler" {
    same sh -c "cc -O1 -S -o - '$ROOT/tests/loader/stubs.c'"
    assert_contains MPI_Barrier
}

@test "both launchers" {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        same "$LIMIT" 120 "${LAUNCHER[@]}" -n 2 echo hello
        assert_output $'hello\nhello'
    done
}

@test "it opens no file of its own" {
    run strace -qq -e trace=%file,%network -E LD_PRELOAD="$LIBRARY" /bin/true
    assert_contains libmpimend.so
    assert_lacks mpimend.conf
}

@test "a program built with AddressSanitizer starts, without MPI and with it" {
    plain state state.c -fsanitize=address
    run env LD_PRELOAD="$LIBRARY" ./state
    assert_status 7
    need_stack debian-mpich
    run mended 2 ASAN_OPTIONS=detect_leaks=0 "${COUNTED[@]}" "$(build tests/loader/plain.c -fsanitize=address)"
    assert_reached
}

@test "a rank that logs has the descriptors, signals and parameters that it has bare" {
    need_stack debian-mpich
    program=$(build tests/loader/state.c -DUSE_MPI)
    run bare 1 "$program"
    bare_output=$(grep -v '^=' <<<"$output")
    run mended 1 "${LOUD[@]}" "$program"
    assert_equal "$(grep -v '^=' <<<"$output")" "$bare_output"
    assert_contains 'descriptor 2'
    grep -q 'is active' log
}
