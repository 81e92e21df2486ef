#!/usr/bin/env bats
# What a finding says, and what follows it, on real libraries.

load ../lib/test

SOURCE=$ROOT/tests/check/sites.c

line_of() { grep -n "/\* $1 \*/" "$SOURCE" | cut -d: -f1; }

# checked RANKS CASE [NAME=VALUE...]
checked() {
    run mended "$1" MPIMEND_CHECK=on "${@:3}" "${PROGRAM:-$(build "$SOURCE")}" "$2"
}

@test "MPI_IN_PLACE off the root is named before the library crashes on it" {
    need_stack debian-mpich
    checked 2 in-place MPIMEND_FIX=off MPIMEND_LOG=log
    assert_failure
    run cat log
    assert_output "mpimend: rank 1: misuse [in-place-off-root] MPI_Reduce on rank 1 of MPI_COMM_WORLD: \
sendbuf is MPI_IN_PLACE; expected a buffer, as only the root (0) may give MPI_IN_PLACE; \
called in in_place_everywhere at $SOURCE:$(line_of 'in place')"
}

@test "a site is logged once, the calls go on, and the report adds the repeats" {
    need_stack debian-openmpi
    checked 2 repeat MPIMEND_LOG=log.%r MPIMEND_LOG_FORMAT=json
    assert_contains 'finished with 101 errors'
    assert_lacks mpimend
    run jq -c '[.event, .function, .line, .comm, .comm_rank, .value, .repeats]' log.1
    assert_output "[\"finding\",\"repeat\",$(line_of 'in a loop'),\"MPI_COMM_WORLD\",1,\"-1\",null]
[\"finding\",\"repeat\",$(line_of once),\"MPI_COMM_WORLD\",1,\"-1\",null]
[\"repeats\",\"repeat\",$(line_of 'in a loop'),null,null,null,99]"
    run "$MPIMEND" report log.*
    assert_status 1
    assert_contains "sites.c:$(line_of 'in a loop')"$'\n    200 times on ranks 0-1'
}

@test "a text log is not taken for a clean one" {
    need_stack debian-mpich
    checked 1 repeat MPIMEND_LOG=log
    run "$MPIMEND" report log
    assert_status 2
    assert_contains MPIMEND_LOG_FORMAT=json
}

@test "without debug information the site is a function and an offset that addr2line takes" {
    need_stack debian-mpich
    local full
    full=$(build "$SOURCE")
    strip --strip-debug -o named "$full"
    strip -o bare "$full"
    PROGRAM=$PWD/named checked 1 repeat
    assert_contains "called in repeat at $PWD/named+0x"
    PROGRAM=$PWD/bare checked 1 repeat
    [[ $output =~ "called at $PWD/bare+"(0x[0-9a-f]+) ]]
    run addr2line -e "$full" "${BASH_REMATCH[1]}"
    assert_contains "sites.c:$(line_of 'in a loop')"
}

@test "Clang's debug information gives the line too" {
    need_stack debian-mpich
    need_command clang
    PROGRAM=$(CC=clang build "$SOURCE" -O2) checked 1 repeat
    assert_contains "called in repeat at $SOURCE:$(line_of once)"
}

@test "the frames of Fortran's bindings are skipped" {
    local mpi
    for mpi in openmpi mpich; do
        need_stack "debian-$mpi"
        need_command gfortran
        "mpif90.$mpi" -g -o program "$ROOT/tests/check/sites.f90"
        run mended 1 MPIMEND_CHECK=on ./program
        assert_contains "called in by_module at $ROOT/tests/check/sites.f90:5"
        assert_contains "called in sites at $ROOT/tests/check/sites.f90:14"
    done
}

@test "threads share one finding and lose no repeat" {
    need_stack debian-mpich
    checked 1 threads MPIMEND_FIX=off MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json
    run jq -c '[.event, .repeats]' log
    assert_output $'["finding",null]\n["repeats",1999]'
}

@test "beyond 1,024 sites a rule has one more finding, which counts the rest" {
    need_stack debian-mpich
    checked 1 many-sites MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json
    run jq -sc '[(map(select(.event == "finding")) | length), .[-1].repeats, .[-1].offset]' log
    assert_output '[1025,75,null]'
}

@test "libdw is opened by the first finding, which keeps errno" {
    need_stack debian-openmpi
    checked 1 host-state
    assert_contains 'libdw 0 then 1, errno kept'
}

@test "abort ends the job, with the rank that waits for the culprit" {
    local stack
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        checked 2 one-errs MPIMEND_ON_MISUSE=abort MPIMEND_LOG="$stack.log"
        assert_status 70
        assert_lacks finished
        grep -qF 'rank 1: misuse [count-negative]' "$stack.log"
    done
}

@test "the finding reaches the user before the abort ends MPICH's launcher" {
    need_stack debian-mpich
    # The proxy passes an abort on first. With slow writes, the launcher is gone before the output comes.
    run "$LIMIT" 120 strace -f -o calls -e trace=write -e inject=write:delay_enter=10ms \
        "$MPIMEND" run --check on --on-misuse abort "${LAUNCHER[@]}" -n 2 "$(build "$SOURCE")" busy-launcher
    assert_status 70
    assert_contains 'rank 1: misuse [count-negative]'
    assert_contains 'ending the job for count-negative'
}

@test "a silenced rule neither logs nor aborts, and a mistyped id is told" {
    need_stack debian-mpich
    checked 1 repeat MPIMEND_ON_MISUSE=abort MPIMEND_IGNORE='buffer-null, Count_Negative'
    assert_output 'finished with 101 errors'
    checked 1 repeat MPIMEND_IGNORE=count-negatve
    assert_contains 'count-negatve, which is not a rule; did you mean count-negative?'
    assert_contains 'misuse [count-negative]'
}

@test "nothing is checked by default" {
    need_stack debian-mpich
    run mended 1 "$(build "$SOURCE")" repeat
    assert_output 'finished with 101 errors'
}

@test "a rank that skips a collective is met in MPI_Finalize, and the job still ends" {
    need_stack debian-openmpi
    checked 2 one-skips MPIMEND_CHECK=collective
    assert_status 0
    assert_contains 'the call is MPI_Reduce; expected the same on all ranks, but rank 0 is in MPI_Finalize'
}

@test "comparing takes no message of the program's, and makes no non-blocking call wait" {
    local stack
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        run mended 3 MPIMEND_CHECK=collective "$(build tests/check/correct.c)"
        assert_pass
        assert_lacks mpimend
    done
}

@test "a program with only a session is checked" {
    need_stack abi-mpich-5.0.2
    run mended 2 MPIMEND_CHECK=collective MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json \
        "$(build tests/check/session.c)"
    assert_status 0
    run jq -r '.rule // empty' log
    assert_output $'root-out-of-range\nroot-out-of-range'
}

@test "a fatal error still ends the job, with its cause, and after the finding" {
    local stack threads
    for stack in debian-mpich mpich-5.0.2 debian-openmpi; do
        need_stack "$stack"
        for threads in single multiple; do
            # With threads, Open MPI's MPI_Waitall hangs on a request that has failed before the call.
            [[ $stack == *openmpi && $threads == multiple ]] && continue
            run mended 2 MPIMEND_CHECK=on "$(build tests/check/fatal.c -w)" "$threads" truncation
            assert_failure
            assert_contains '[message-truncated] MPI_Irecv: the message from source 0 with tag 3'
            assert_lacks 'went on'
            [[ $stack == *mpich* ]] || continue # Open MPI's launcher may lose its own message
            run mended 2 MPIMEND_CHECK=on "$(build tests/check/fatal.c -w)" "$threads" rank
            assert_contains 'Invalid rank has value 55'
            assert_lacks 'went on'
            assert_lacks Assertion
        done
    done
}
