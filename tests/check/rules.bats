#!/usr/bin/env bats
# Every MPI rule, on each ABI. The programs list the findings that they expect.

load ../lib/test

# finds_what_it_expects STACK PROGRAM LEVEL [NAME=VALUE...]
finds_what_it_expects() {
    need_stack "$1"
    local program sink='' rank
    rm -f log.*
    program=$(build "tests/check/$2.c" -w)
    [[ $2 == lifetimes ]] || sink=$(build tests/check/sink.c -shared -fPIC "-DFOR_$2")
    run launch 3 "$(preload "$LIBRARY" "$sink")" MPIMEND_FIX=off MPIMEND_CHECK="$3" \
        MPIMEND_LOG=log.%r MPIMEND_LOG_FORMAT=json "${@:4}" "$program"
    assert_status 0
    for rank in 0 1 2; do
        [[ -s expected.$rank ]]
        jq -r '"\(.call) \(.rule) \(.argument)"' "log.$rank" | diff "expected.$rank" -
    done
}

@test "arguments on MPICH" {
    finds_what_it_expects debian-mpich arguments on
}

@test "arguments on Open MPI, with its own checks off" {
    finds_what_it_expects debian-openmpi arguments on OMPI_MCA_mpi_param_check=0
}

@test "arguments on the MPI-5 ABI" {
    finds_what_it_expects abi-mpich-5.0.2 arguments on
}

@test "mismatches on MPICH, with both ranks' values" {
    finds_what_it_expects debian-mpich mismatches collective
    run jq -r .message log.2
    assert_contains 'the call is MPI_Barrier; expected the same on all ranks, but rank 0 is in MPI_Bcast'
    assert_contains 'root is 0; expected one root for all ranks, but rank 1 gives 1'
    assert_contains 'op is MPI_SUM; expected the same on all ranks, but that of rank 0 is MPI_MAX'
    assert_contains 'is 2 of MPI_INT (8 bytes); expected the type signature that rank 0 sends: 1 of MPI_INT (4 bytes)'
}

@test "mismatches on Open MPI" {
    finds_what_it_expects debian-openmpi mismatches collective
}

@test "one-sided calls, constructors and result arguments, on each ABI" {
    for stack in debian-mpich debian-openmpi abi-mpich-5.0.2; do
        finds_what_it_expects "$stack" one_sided collective
    done
}

@test "requests and messages, on each ABI" {
    for stack in debian-mpich debian-openmpi abi-mpich-5.0.2; do
        finds_what_it_expects "$stack" lifetimes collective
    done
}

@test "a request that the program has freed and a fix still keeps is not pending" {
    need_stack debian-mpich
    run mended 1 MPIMEND_CHECK=on "$(build tests/faults/point_to_point/freed_self_request.c)"
    assert_output PASS
}

@test "the manual lists every rule" {
    local ids
    ids=$(cat "$ROOT"/checks/*.c "$ROOT"/checks/*/*.c | tr -d '\n' | grep -oP 'const struct rule \w+ = \{\s*"\K[^"]+')
    assert_equal "$(sed -n '/^## Rules/,/^## [^R]/p' "$ROOT/docs/diagnostics.md" |
        grep -oP '^\| \x60\K[a-z-]+' | sort)" "$(sort <<<"$ids")"
}
