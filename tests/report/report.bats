#!/usr/bin/env bats
# mpimend report, on logs as jobs leave them.

load ../lib/test

LOG=$ROOT/tests/report/job.jsonl
SCREEN='count-negative: MPI_Send at /opt/app+0x2c00
    1 time on rank 5, in rows
    count is -1; expected 0 or more
in-place-off-root: MPI_Reduce in sum_up at solver.c:42
    101 times on ranks 1-2, in MPI_COMM_WORLD
    sendbuf is MPI_IN_PLACE; expected a buffer
reduce-in-place: mended 7 calls on ranks 0-1
2 findings in 6 records of 1 log'

reads_the_same() {
    run "$MPIMEND" report - <"$1"
    assert_status 1
    assert_output "$SCREEN"
}

# The log's first record once for each rank on standard input.
for_ranks() {
    awk -v record="$(head -1 "$LOG")" \
        'BEGIN { split(record, part, /"rank":1/) } { print part[1] "\"rank\":" $1 part[2] }'
}

@test "records are grouped by rule and call site" {
    run "$MPIMEND" report "$LOG"
    assert_status 1
    assert_output "$SCREEN"
}

@test "--json gives the same" {
    run "$MPIMEND" report "$LOG" --json
    assert_status 1
    run jq -c '[.format, (.findings[] | [.rule, .count, .ranks, .line]), (.mended[] | [.fix, .calls])]' <<<"$output"
    assert_output '[1,["count-negative",1,[[5,5]],null],["in-place-off-root",101,[[1,2]],42],["reduce-in-place",7]]'
}

@test "mended calls alone, or an empty log, are a clean job" {
    grep '"mended"' "$LOG" >mended.log
    : >empty.log
    run "$MPIMEND" report mended.log empty.log
    assert_status 0
    assert_contains '0 findings in 2 records of 2 logs'
}

@test "CRLF, blank lines, a byte order mark and any order lose nothing" {
    reads_the_same <(printf '\xef\xbb\xbf' && tac "$LOG" | sed 's/$/\r\n\r/')
}

@test "a launcher's prefix and the program's own output lose nothing" {
    reads_the_same <(sed 's/^/[1,{0}]<stderr>: /; s/$/ step 7\n{"energy": -2.28}\n\xff\x00 {/' "$LOG")
}

@test "records that ran together on one line lose nothing" {
    reads_the_same <(tr -d '\n' <"$LOG")
}

@test "a record that a crash cut off counts for what is left of it" {
    { grep '"mended"' "$LOG" && head -1 "$LOG" | sed 's/"comm":"MPI_COMM_W.*/"comm":"MPI_,/' | tr -d '\n'; } >log
    run "$MPIMEND" report log
    assert_status 1
    assert_contains $'in-place-off-root: MPI_Reduce in sum_up at solver.c:42\n    1 time on rank 1'
    assert_contains 'mended 7 calls'
    assert_contains 'read up to the cut: 1 record'
}

@test "a cut record does not swallow the next on its line" {
    run "$MPIMEND" report <(printf '{"mpimend":1,"event":"no' && cat "$LOG")
    assert_contains "${SCREEN%$'\n'*}"
}

@test "a log's text cannot steer the terminal" {
    run "$MPIMEND" report <(sed 's/sum_up/\\u001b[2J/' "$LOG")
    assert_contains 'in ?[2J at'
}

@test "what cannot be read is named, and the rest is still reported" {
    gzip <"$LOG" >log.gz
    sed 's/"mpimend":1/"mpimend":2/' "$LOG" >newer
    jq . "$LOG" >pretty
    local case
    for case in 'absent:No such file' 'log.gz:compressed' 'newer:has format 2' 'pretty:on one line'; do
        run "$MPIMEND" report "${case%%:*}" "$LOG"
        assert_status 2
        assert_contains "${case#*:}"
        assert_contains '101 times on ranks 1-2'
    done
}

@test "a wrong command line is told" {
    run "$MPIMEND" report
    assert_status 2
    assert_contains 'give a log'
    run "$MPIMEND" report --jsno "$LOG"
    assert_status 2
    assert_contains 'no option --jsno'
}

@test "a directory is read with all that is in it" {
    mkdir -p logs/node{1,2}
    seq 0 511 | for_ranks >logs/node1/log
    seq 600 2 640 | for_ranks >logs/node2/log
    run "$MPIMEND" report logs
    assert_contains '533 times on ranks 0-511,600,602,604,606,608,610,612,... (533 in all)'
}

@test "100,000 ranks in any order fit in 8 MiB" {
    seq 0 99999 | shuf | for_ranks >log
    run prlimit --data=$((8 << 20)) "$MPIMEND" report log
    assert_contains '100000 times on ranks 0-99999,'
}
