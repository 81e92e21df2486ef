# mpimend selftest, from an installed copy.
load ../lib/test

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_stack debian-mpich
    (cd "$ROOT" && BUILD=$BUILD PREFIX=$BATS_TEST_TMPDIR/tree scripts/install >/dev/null)
    FAULTS=$PWD/tree/share/mpimend/faults
    SELFTEST=(tree/bin/mpimend selftest --cc mpicc.mpich --launcher "${LAUNCHER[*]}" --timeout 120)
    export LD_PRELOAD=$YIELD
}

# only_reproducer HEAD_LINE STATEMENTS: a stand-in that takes the place of all the reproducers.
only_reproducer() {
    rm -f "$FAULTS"/*
    printf '%s\n' '/*' ' * fix: reduce-in-place' ' * ranks: 1' " * $1 */" '#include <mpi.h>' \
        '#include <signal.h>' '#include <stdio.h>' '#include <unistd.h>' \
        "int main(void) { $2 }" >"$FAULTS/stand_in.c"
}

# A rank that ignores SIGTERM, and whose child has left its session.
stubborn() {
    printf %s "signal(SIGTERM, SIG_IGN); if (!fork()) setsid();
          FILE *pids = fopen(\"$PWD/pids\", \"a\"); fprintf(pids, \"%d\\n\", getpid()); fclose(pids);
          for (;;) pause();"
}

assert_row() {
    grep -Eq "^$1 +$2\$" <<<"$output" || fail "wanted the row: $1 $2"
}

assert_nothing_left() {
    local pid
    [[ $(wc -l <pids) -ge 2 ]] || fail 'the stand-in never ran'
    while read -r pid; do
        [[ ! -e /proc/$pid ]] || fail "process $pid is left"
    done <pids
    assert_equal "$(find . -name 'mpimend-selftest.*')" ''
}

@test "selftest shows progress, then a fault mended, though the module has set the preload" {
    mkdir "a 'folder'"
    echo MPIMEND_REQUIRE=reduce-in-place >tree/etc/mpimend.conf
    LD_PRELOAD=$YIELD:$PWD/tree/lib/libmpimend.so run --separate-stderr "${SELFTEST[@]}" \
        --dir "a 'folder'" reduce-in-place shmem-start-stop
    assert_status 0
    assert_contains 'MPICH 4.0.2 (ch4:ucx)'
    assert_row reduce-in-place mended
    assert_row shmem-start-stop 'not run +the compiler has no <shmem.h>'
    # shellcheck disable=SC2154 # `run` sets it
    [[ $stderr == *'[1/'*'] reduce_in_place'*': mended'* ]] || fail 'wanted progress'
    rmdir "a 'folder'"
}

@test "selftest on Open MPI: a fault that it lacks, and one of its OpenSHMEM" {
    need_stack debian-openmpi
    run "${SELFTEST[@]}" --cc mpicc.openmpi --launcher "${LAUNCHER[*]}" reduce-in-place shmem-start-stop
    assert_status 0
    assert_row reduce-in-place 'not affected'
    assert_row shmem-start-stop mended
}

@test "selftest prints the toggle for a build whose version hides its fault" {
    # A stand-in for a vendor's build: Debian's MPICH, claiming the release with the fix.
    mkdir vendor
    LC_ALL=C sed 's/4\.0\.2\x00/4.1.2\x00/g' "$(cc -print-file-name=libmpich.so.12)" >vendor/libmpich.so.12
    find "$FAULTS" -name '*.c' ! -name reduce_in_place.c -delete
    export LD_LIBRARY_PATH=$PWD/vendor
    run "${SELFTEST[@]}"
    assert_status 1
    assert_row reduce-in-place 'needs toggle +set MPIMEND_FIX_REDUCE_IN_PLACE=on'
    assert_contains "$PWD/tree/etc/mpimend.conf"

    echo MPIMEND_FIX_REDUCE_IN_PLACE=on >>tree/etc/mpimend.conf
    run "${SELFTEST[@]}"
    assert_status 0
    assert_row reduce-in-place mended
}

@test "selftest tells still failing from not run" {
    only_reproducer 'tries: 2' 'puts("FAIL got 3, wanted 4"); return 1;'
    run "${SELFTEST[@]}"
    assert_status 1
    assert_row reduce-in-place 'still failing +FAIL got 3, wanted 4'

    only_reproducer 'tries: 2' 'puts("SETUP needs MPI 9"); return 2;'
    run "${SELFTEST[@]}"
    assert_status 2
    assert_row reduce-in-place 'not run +SETUP needs MPI 9'
}

@test "selftest shows a fix's refusal and its reason" {
    MPIR_CVAR_ENABLE_YAKSA_REDUCTION=1 run "${SELFTEST[@]}" unsigned-minmax
    assert_status 1
    assert_row unsigned-minmax 'cannot act +MPIR_CVAR_ENABLE_YAKSA_REDUCTION is set.*'
}

@test "selftest ends a hang at its limit, and leaves nothing of it but spares other children" {
    only_reproducer 'seconds: 5' "if (access(\"$PWD/pids\", F_OK) == 0) return !puts(\"PASS\"); $(stubborn)"
    run bash -c 'exec "$@" > >(cat >table; echo whole >>table)' - "${SELFTEST[@]}"
    assert_status 0
    output=$(<table)
    assert_row reduce-in-place mended
    assert_contains whole
    assert_nothing_left
}

@test "selftest leaves nothing when it is told to end" {
    only_reproducer 'tries: 1' "$(stubborn)"
    "${SELFTEST[@]}" >log 2>&1 3>&- &
    until [[ -e pids && $(wc -l <pids) == 2 ]] || ! kill -0 $!; do sleep 0.1; done
    kill -TERM $!
    status=0
    wait $! || status=$?
    assert_status 143
    assert_nothing_left
}

@test "selftest names a compiler, a launcher or a folder that will not do" {
    refuses() {
        run "${SELFTEST[@]}" "${@:2}"
        assert_status 2
        assert_contains "$1"
        assert_lacks 'still failing'
    }
    refuses 'cannot run no-such-cc: No such file' --cc no-such-cc
    refuses 'cannot run no-such-launcher' --launcher no-such-launcher
    refuses 'cannot make a folder in missing: No such file' --dir missing
    refuses '--timeout takes whole seconds' --timeout 1m
    refuses '--launcher takes a command' --launcher 'srun; date'
    refuses reduce-in-place reduce-inplace
    need_stack debian-openmpi
    refuses 'this rank is one of 1, not of 2' --launcher "${LAUNCHER[*]}"
    assert_equal "$(find . -name 'mpimend-selftest.*')" ''
}
