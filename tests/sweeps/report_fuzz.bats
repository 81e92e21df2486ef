#!/usr/bin/env bats

load ../lib/test

@test "the log reader survives fuzzing under the sanitizers" {
    need_command clang
    local sources
    mapfile -t sources < <(find "$ROOT/cli/report" -name '*.c' ! -name report.c)
    clang -std=c11 -D_GNU_SOURCE -I"$ROOT" -g -O1 -fsanitize=fuzzer,address,undefined \
        -fno-sanitize-recover=all -o fuzz "$ROOT/tests/fuzz/report.c" "${sources[@]}" -ljansson
    mkdir corpus
    split -l 1 "$ROOT/tests/report/job.jsonl" corpus/
    split -l 2 "$ROOT/tests/report/hang.jsonl" corpus/hang
    run ./fuzz -close_fd_mask=2 -seed=1 -runs=50000 -max_len=1024 corpus
    assert_status 0
}
