#!/usr/bin/env bats
# Who waits for whom, from records of the shape that tests/report/hang.jsonl has from a real job.

load ../lib/test

# waits SIZE: reads lines of "RANK CALL HOW AWAITED [COMM_ID]", and prints their records.
waits() {
    awk -v size="$1" '{
        printf "{\"mpimend\":1,\"event\":\"hang\",\"time\":9,\"pid\":1,\"rank\":%d,\"hang\":1,\"call\":\"%s\",", $1, $2
        if ($5) printf "\"comm_id\":\"%s\",\"collective\":\"%s\",", $5, $2
        printf "\"milliseconds\":600000,\"job_size\":%d,\"awaits_%s\":\"%s\",\"file\":\"a.c\",\"line\":1}\n", size, $3, $4
    }'
}

report_of() {
    printf '%s\n' "${@:2}" | waits "$1" >log
    run "$MPIMEND" report log
    assert_status 0
}

@test "a real job's records, in any order" {
    run "$MPIMEND" report "$ROOT/tests/report/hang.jsonl"
    assert_contains 'possible deadlock: rank 0 waits for rank 1, which waits for rank 0'
    tac "$ROOT/tests/report/hang.jsonl" >log
    run "$MPIMEND" report --json log
    assert_equal "$(jq -c '.hangs[0].deadlocks[0] | [.cycle, .certain, (.waits[0].requests | length)]' <<<"$output")" '[[0,1],false,2]'
}

@test "a receive from any source is stuck only if every rank is" {
    report_of 3 '0 MPI_Recv any 0-2' '1 MPI_Recv any 0'
    assert_lacks deadlock
    assert_contains 'rank 2 is in no long MPI call, and 2 ranks wait for it'
    report_of 3 '0 MPI_Recv any 0-2' '1 MPI_Recv any 0' '2 MPI_Recv any 1'
    assert_contains 'deadlock: rank 0 waits for rank 1, which waits for rank 0'
}

@test "a barrier needs every rank, and is no cycle of those that are in it" {
    report_of 3 '0 MPI_Barrier all 0-2 w' '1 MPI_Recv any 0'
    assert_contains 'deadlock: rank 0 waits for rank 1, which'
    report_of 2 '0 MPI_Barrier all 0-1 w' '1 MPI_Barrier all 0-1 w'
    assert_lacks deadlock
    report_of 2 '0 MPI_Barrier all 0-1 w' '1 MPI_Barrier all 0-1 dup'
    assert_contains 'deadlock: rank 0 waits for rank 1, which'
    report_of 1 '0 MPI_Ssend any 0'
    assert_contains 'deadlock: rank 0 waits for itself'
}

@test "lists of ranks that make no sense are taken for unknown" {
    report_of 2 '0 MPI_Recv any 5-1' '1 MPI_Recv any 0-99999999999999999999:0'
    assert_contains 'ranks 0-1 wait in MPI_Recv'
    assert_lacks deadlock
}

@test "100,000 ranks fit in 100 MiB and on one screen" {
    seq 0 99999 | awk '{ print $1, "MPI_Waitall any", ($1 + 1) % 100000 "," ($1 + 2) % 100000 }' | waits 100000 >log
    seq 0 299999 | awk '{ printf "{\"mpimend\":1,\"event\":\"hang-request\",\"pid\":1,\"rank\":%d,\"hang\":1,\"call\":\"MPI_Irecv\",\"arguments\":\"source %d, tag 0, communicator 1 of ranks 0-99999\"}\n", $1 / 3, $1 }' >>log
    run prlimit --data=$((100 << 20)) "$MPIMEND" report log
    assert_contains 'deadlock: rank 0 waits for rank 1, which waits for rank 2, which waits for rank 3, which waits for the next, and so on through 99999 ranks'
    assert_contains 'ranks 4-99999 wait in MPI_Waitall'
    ((${#lines[@]} <= 24))

    seq 0 99999 | awk '$1 != 777 { print $1, "MPI_Allreduce all 0-99999 w" }' | waits 100000 >log
    run prlimit --data=$((100 << 20)) "$MPIMEND" report log
    assert_contains 'rank 777 is in no long MPI call, and 99999 ranks wait for it'
}

@test "a wait that was logged as text is not passed over in silence" {
    echo 'mpimend: rank 0: has waited for 9 s in MPI_Finalize(), called at a+0x1' >log
    run "$MPIMEND" report log
    assert_contains 'tells of long waits as text'
}
