#!/usr/bin/env bats
# MPIMEND_HANG_AFTER on real libraries, and what `mpimend report` makes of its records.

load ../lib/test

HERE=$ROOT/tests/hangs
WATCH=(MPIMEND_FIX=off MPIMEND_HANG_AFTER=0.5s MPIMEND_LOG=log MPIMEND_LOG_FORMAT=json)

line_of() { grep -nE "(/\*|!|#) $2( \*/)?$" "$HERE/waits.$1" | cut -d: -f1; }

# reported RANKS HANGS CASE: the report of a job that is ended once so many threads hang.
reported() {
    rm -f log
    run mended "$1" "${WATCH[@]}" END_AT_HANGS="$2" "$(build "$HERE/waits.c")" "$3"
    run "$MPIMEND" report log
    output=${output//$HERE\//}
    assert_status 0
}

# until_logged PATTERN COMMAND...: one rank without a launcher, which is ended when the log has that.
until_logged() {
    rm -f log
    "$LIMIT" 60 env "$(preload "$LIBRARY")" "${WATCH[@]}" OMPI_MCA_ess_singleton_isolated=1 "${@:2}" >/dev/null 2>&1 3>&- &
    while kill -0 $! 2>/dev/null && ! grep -qs "$1" log; do sleep 0.05; done
    kill $! && { wait $! || true; }
}

@test "a deadlock is named, and the ranks behind it are grouped" {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        reported 4 4 deadlock
        assert_contains "deadlock: rank 0 waits for rank 1, which waits for rank 0
    rank 0: MPI_Recv(source 0, tag 5, communicator 1 of ranks 0-1) in deadlock at waits.c:$(line_of c deadlock), for 0.5 s
    rank 1: MPI_Recv(source 1, tag 5, communicator 1 of ranks 0-1) in deadlock at waits.c:$(line_of c deadlock), for 0.5 s
ranks 2-3 wait in MPI_Allreduce in deadlock at waits.c:$(line_of c 'the others')"
        assert_lacks possible
    done
}

@test "a slow rank is pointed at, and the calls that return say so" {
    need_stack debian-openmpi
    run mended 3 "${WATCH[@]}" "$(build "$HERE/waits.c")" slow-rank
    assert_status 0
    run "$MPIMEND" report log
    assert_contains 'rank 0 waited in MPI_Reduce in slow_rank'
    assert_lacks ' waits in '

    # The log as it was before they returned.
    jq -sc 'map(select(.event == "hang" and .function == "slow_rank" and .rank < 2)) | unique_by(.rank)[]' log >earlier
    run "$MPIMEND" report earlier
    assert_contains 'rank 2 is in no long MPI call, and 2 ranks wait for it'
    assert_lacks deadlock
}

@test "a wait and a polling loop give their requests, and where each was made" {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        reported 2 2 requests
        assert_contains 'possible deadlock: rank 0 waits for rank 1, which waits for rank 0'
        assert_contains 'rank 0: MPI_Waitall(2 requests)'
        assert_contains "MPI_Irecv(source 1, tag 3, communicator 1 of ranks 0-1), made in requests at waits.c:$(line_of c 'first request')
        MPI_Issend(dest 1, tag 4, MPI_COMM_WORLD), made"
        assert_contains "rank 1: MPI_Test(1 request) in requests at waits.c:$(line_of c poll)"
        grep -q 'has polled for 500 ms in MPI_Test' log
    done
}

@test "blocking calls of every family count, MPI_Finalize too" {
    need_stack debian-openmpi
    reported 6 6 families
    run jq -r 'select(.event == "hang") | "\(.rank) \(.call)(\(.arguments // ""))"' log
    assert_contains '0 MPI_Win_fence(window 1 of ranks 0-5)'
    assert_contains '1 MPI_Win_free(window 2 of ranks 0-5)'
    assert_contains '2 MPI_File_set_size(file 1 of ranks 0-5)'
    assert_contains '3 MPI_Comm_split(MPI_COMM_WORLD)'
    assert_contains '4 MPI_Probe(source MPI_ANY_SOURCE, tag MPI_ANY_TAG, MPI_COMM_WORLD)'
    assert_contains '5 MPI_Finalize()'
}

@test "one watched rank is enough, also in MPI_Init, beside a bare one that never comes" {
    need_stack debian-mpich
    program=$(build "$HERE/waits.c")
    run start_job -n 1 "${RANK_ENV[@]}" "$(preload "$LIBRARY")" "${WATCH[@]}" END_AT_HANGS=1 "$program" none : \
        -n 1 "${RANK_ENV[@]}" END_AT_HANGS=1 "$program" absent
    run "$MPIMEND" report log
    assert_contains 'rank 0 waits in MPI_Init_thread in main'
}

@test "each thread is told apart, once" {
    need_stack debian-openmpi
    run mended 1 "${WATCH[@]}" "$(build "$HERE/waits.c")" threads
    assert_status 0
    run jq -sc 'map(select(.call == "MPI_Recv")) | group_by(.thread) | map(map(.event))' log
    assert_output '[["hang","hang-over"],["hang","hang-over"]]'
}

@test "time outside MPI is no wait, after a failed poll or a longjmp either" {
    need_stack debian-openmpi
    run mended 1 "${WATCH[@]}" MPIMEND_HANG_AFTER=1 "$(build "$HERE/waits.c")" no-wait
    assert_status 0
    touch log
    run jq 'select(.function == "no_wait")' log
    assert_output ''
}

@test "the watcher exists only on request, takes no signal, and ends with MPI" {
    need_stack debian-mpich
    run mended 1 "${WATCH[@]}" "$(build "$HERE/waits.c")" host-state
    assert_output $'1 watcher, signal kept\nthe watcher has ended'
    run mended 1 MPIMEND_CHECK=on "$(build "$HERE/waits.c")" host-state
    assert_contains '0 watcher'
}

@test "Fortran gets its own lines, through each binding" {
    need_command gfortran
    for mpi in openmpi mpich; do
        need_stack "debian-$mpi"
        for binding in -DF08 -DF90; do
            "mpif90.$mpi" -g "$binding" -o program "$HERE/waits.F90"
            until_logged hang-request ./program
            run jq -r 'select(.call != "MPI_Init") | "\(.call) \(.line)"' log
            assert_output "MPI_Wait $(line_of F90 waits)"$'\n'"MPI_Irecv $(line_of F90 made)"
        done
    done
}

@test "Python gets the script's line, in a finding and in a wait" {
    need_stack debian-openmpi
    until_logged '"MPI_Recv' MPIMEND_CHECK=on /usr/bin/python3 "$HERE/waits.py"
    run jq -r 'select(.function == "exchange") | "\(.event) \(.file):\(.line)"' log
    assert_output "finding $HERE/waits.py:$(line_of py first)
finding $HERE/waits.py:$(line_of py second)
hang $HERE/waits.py:$(line_of py waits)"
}

@test "the time is read as people type it, or refused with the reason" {
    need_stack debian-mpich
    for time in 0.2 ' 0.2 S' '0.2 seconds'; do
        until_logged '"MPI_Recv' MPIMEND_HANG_AFTER="$time" "$(build "$HERE/waits.c")" deadlock
        assert_equal "$(jq 'select(.event == "hang" and .call == "MPI_Recv").milliseconds' log)" 200
    done
    for time in 10:00 -5 1d soon 1,5; do
        run "$MPIMEND" run --hang-after "$time" true
        assert_status 2
        assert_contains "--hang-after does not take '$time'; give seconds, or a time such as 90s, 10m or 1h"
    done
    run env MPIMEND_HANG_AFTER=10:00 "$MPIMEND" config
    assert_contains 'MPIMEND_HANG_AFTER=10:00 is not a valid value, and is ignored; give seconds'
}
