# mpimend selftest --deep. A case that ends in .0 has no features: it is the simplest of its call.
load ../lib/test
load ../lib/deep

setup_file() {
    (cd "$ROOT" && BUILD=$BUILD PREFIX=$BATS_FILE_TMPDIR/tree scripts/install >/dev/null)
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    need_stack debian-mpich
    cp -r "$BATS_FILE_TMPDIR/tree" .
    MPIMEND=$PWD/tree/bin/mpimend
}

saboteur() {
    build tests/cli/saboteur.c -shared -fPIC
}

json() {
    jq -r "$1" <<<"$output"
}

@test "the oracle sees wrong data, a changed send buffer, gap, status and file, and each way to stop" {
    fails_with() {
        run deep "LD_PRELOAD=$(saboteur):$YIELD" --case "$1.1.0"
        assert_status 1
        assert_contains "Bare:   $2"
        assert_contains 'The case is still failing.'
    }
    fails_with 91 'wrong result in MPI_Scan; rank 0: the receive buffer has 1 wrong bytes: byte 0 '
    fails_with 156 'wrong result in MPI_Exscan; rank 0: the send buffer has 1 wrong bytes'
    fails_with 57 'wrong result in MPI_Reduce_local; rank 0: the receive buffer has 1 wrong bytes: byte -1 '
    fails_with 38 "wrong result in MPI_Sendrecv_replace; rank 0: the status's tag is"
    fails_with 42 'wrong result in MPI_File_write_at; rank 0: the file'
    fails_with 21 'crash in MPI_Scatter; rank 0: it touches memory'
    fails_with 259 'hang in MPI_Cart_sub'
    fails_with 367 'false error in MPI_Dims_create'

    run deep --case 91.1.0
    assert_status 0
    assert_contains 'The case is right.'
}

@test "a crash costs one case, and what fails only with the library is harmed" {
    cp "$(saboteur)" tree/lib/libmpimend.so
    run --separate-stderr deep --ranks 1 --cases 23 --harms-only --no-shrink --json
    assert_status 1
    assert_equal "$(json '.counts | add')" 23
    assert_equal "$(json '.counts | .harmed == 1 and .not_run == 0 and .right > 18')" true
    assert_equal "$(json '.kinds[] | "\(.verdict) \(.call) \(.case) \(.bare.result) \(.mended.result)"')" \
        'harmed MPI_Scatter 21.1 pass crash'
}

@test "a real fault is mended, traced to its fix, shrunk, and replayed by the printed command" {
    need_stack debian-openmpi
    mkdir "a 'folder'"
    run --separate-stderr deep --dir "a 'folder'" --ranks 2 --cases 10 file-seek-end topology-map
    assert_status 0
    assert_contains 'Open MPI 4.1.4: 10 cases of seed 1'
    assert_contains ' 1 mended, 0 still failing, 0 harmed'
    grep -Eq '^file-seek-end +is needed by case 9\.2 ' <<<"$output" || fail 'wanted a witness'
    grep -Eq '^topology-map +is needed by none ' <<<"$output" || fail 'wanted no witness'
    grep -Eq '^mended +1 +MPI_File_seek_shared +wrong result +9\.2\.[0-9a-f]+ +end of file' <<<"$output" ||
        fail 'wanted a small case'
    # shellcheck disable=SC2154 # `run` sets it
    [[ $stderr == *'[10/10] '*'shrinking MPI_File_seek_shared'* ]] || fail 'wanted progress'

    run sh -c "$(grep -e ' --case ' <<<"$output")"
    assert_status 0
    assert_contains 'MPI_File_seek_shared on 2 ranks, where'
    assert_contains 'from MPI_SEEK_END'
    assert_contains 'Mended: pass'
    assert_contains 'The case is mended.'
    rmdir "a 'folder'"
}

@test "a seed draws the same case on another stack, and another seed does not" {
    describe() {
        run --separate-stderr deep --case 44.2 --json "$@"
        json '.call, .description[]'
    }
    on_mpich=$(describe)
    [[ $on_mpich == MPI_Alltoallw*'the receive buffer, block 1: '* ]] || fail "wanted a description: $on_mpich"
    [[ $(describe --seed 2) != "$on_mpich" ]] || fail 'the seed changes nothing'
    need_stack debian-openmpi
    assert_equal "$(describe)" "$on_mpich"
}

@test "cases whose jobs the launcher refuses are counted as not run" {
    # shellcheck disable=SC2016 # for the script
    printf '%s\n' '#!/bin/sh' "[ \$2 -le 2 ] && exec ${LAUNCHER[*]} \"\$@\"" >two-at-most
    chmod +x two-at-most
    run deep --launcher ./two-at-most --ranks 3 --cases 4
    assert_status 2
    assert_contains 'Not run: a job of 3 ranks did not start (4)'
    assert_contains 'no case could run'
}

@test "a bad option, or a generator that does not build, is named" {
    refuses() {
        run "${@:2}"
        assert_status 2
        assert_contains "$1"
    }
    refuses '--seed needs --deep' "$MPIMEND" selftest --seed 2
    refuses '--cases takes a number from 1 to 1000000, not 0' deep --cases 0
    refuses '--ranks takes a number from 1 to 4096, not 5000' deep --ranks 5000
    for name in 17 17.0 17.2. 17.2.fffffff -1.2 17.2.0.1; do
        refuses "--case takes a case of the table, such as 17.2.a0, not $name" deep --case "$name"
    done
    refuses '--case does not go with --cases' deep --case 1.2 --cases 3
    rm -r tree/share/mpimend/deep/{families,support}/*.c
    refuses 'did not build the generator' deep
    assert_equal "$(find . -name 'mpimend-selftest.*')" ''
}
