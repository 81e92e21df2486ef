# mpimend run. tests/loader/hosts.bats has it across hosts.
# shellcheck disable=SC2016 # the started shells expand these
load cli

@test "it execs the program with the user's preload first, and passes its status on" {
    run env LD_PRELOAD=libm.so.6 "$MPIMEND" run "$MPIMEND" run sh -c 'echo "$LD_PRELOAD/$MPIMEND_ALL_RANKS/$1"; exit 9' - "a 'b'"
    assert_status 9
    assert_output "libm.so.6:$LIBRARY//a 'b'"
}

@test "each variable has an option" {
    run "$MPIMEND" run --fix off --fix-reduce-in-place=ON --all-ranks --check collective --on-misuse=abort \
        --ignore a --ignore=b --verbose --log 'a b' --log-format json -- env
    assert_equal "$(grep ^MPIMEND <<<"$output" | LC_ALL=C sort | sed s/^MPIMEND_// | paste -sd ';')" \
        'ALL_RANKS=on;CHECK=collective;FIX=off;FIX_REDUCE_IN_PLACE=ON;IGNORE=a,b;LOG=a b;LOG_FORMAT=json;ON_MISUSE=abort;VERBOSE=on'
}

@test "a mistake on its line is named, and nothing runs" {
    run -2 "$MPIMEND" run --verbos touch ran
    assert_contains 'there is no option --verbos; did you mean --verbose?'
    run -2 "$MPIMEND" run --log-format=jsno touch ran
    assert_contains 'did you mean json?'
    run -2 "$MPIMEND" run --verbose
    assert_contains 'name the program to run'
    run -125 "$MPIMEND" run --require reduce-inplace touch ran
    assert_contains 'did you mean reduce-in-place?'
    [[ ! -e ran ]]
    run -127 "$MPIMEND" run ./missing
    assert_contains 'cannot run ./missing: No such file or directory'
    run -126 "$MPIMEND" run /
}

@test "it mends a job from a folder with a space in its name" {
    own_prefix 'my tools'
    need_stack debian-mpich
    run "$MPIMEND" run "${LAUNCHER[@]}" -n 2 "$(build tests/loader/plain.c)"
    assert_output $'PASS\nPASS'
}

@test "Open MPI still finds a program in the current folder, and its arguments stay whole" {
    printf '#!/bin/sh\nprintf "[%%s]" "$@" "$MPIMEND_LOG"\n' >local-program
    chmod +x local-program
    for stack in debian-openmpi openmpi-5.0.11; do
        need_stack "$stack"
        run "$LIMIT" 120 "$MPIMEND" run --log 'a $(b) "c' "${LAUNCHER[@]}" -np 1 local-program 'x y' -n
        assert_output '[x y][-n][a $(b) "c]'
    done
}

@test "it sees a launcher behind time, timeout, env and the like" {
    need_stack debian-mpich
    mkdir elsewhere
    while read -ra wrapper; do
        run "$LIMIT" 120 "$MPIMEND" run --require reduce-in-place "${wrapper[@]}" "${LAUNCHER[@]}" -genvnone -n 1 \
            sh -c 'echo "$LD_PRELOAD/$MPIMEND_ALL_RANKS/$MPIMEND_REQUIRE"'
        assert_output "$LIBRARY/on/reduce-in-place"
    done <<'WRAPPERS'
time -f %e -o seconds
timeout -k 5 --signal=TERM 2m
env -i -C elsewhere PATH=/usr/bin:/bin A=b
env -u LD_PRELOAD -- nice -n5 setsid -w taskset -c 0 timeout --foreground 60
WRAPPERS
}

@test "it warns of a launcher that it cannot follow, and refuses under --require" {
    printf '#!/bin/sh\nexec "$@"\n' >wrap
    printf '#!/usr/bin/python3\nprint("mpiexec -n 2 app")\n' >job.py
    printf '#!/usr/bin/python3\nprint("solving")\n' >solver.py
    cp /bin/true jsrun
    chmod +x wrap ./*.py
    refuses() {
        run -0 "$MPIMEND" run "$@"
        assert_contains 'some ranks may be bare'
        run -125 "$MPIMEND" run --require reduce-in-place "$@"
        assert_contains 'a fix is required'
    }
    refuses ./wrap true
    refuses timeout 60 ./wrap true
    refuses sh wrap true
    refuses ./job.py
    refuses sh -c 'true || mpirun app'
    refuses ./jsrun -n 2 app
    refuses true /opt/bin/mpiexec -n 2 app
    refuses env -S true mpirun
    SLURM_PROCID=0 refuses ./wrap true

    run -0 "$MPIMEND" run --require reduce-in-place ./solver.py
    assert_output solving
    SLURM_PROCID=0 SLURM_STEP_ID=3 run -0 "$MPIMEND" run --require reduce-in-place ./wrap true
    assert_output ''
    need_stack debian-mpich
    run "$LIMIT" 120 "$MPIMEND" run --require reduce-in-place "${LAUNCHER[@]}" -n 2 ./wrap "$(build tests/loader/plain.c)"
    assert_output $'PASS\nPASS'
}

@test "--require lets a mended job and a healthy stack run" {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        run "$LIMIT" 120 "$MPIMEND" run --require reduce-in-place "${LAUNCHER[@]}" -n 2 "$(build tests/loader/plain.c)"
        assert_output $'PASS\nPASS'
    done
}

@test "--require fails the job when one rank has the fault and not the fix" {
    need_stack debian-mpich
    program=$(build tests/loader/plain.c)
    run "$LIMIT" 60 "$MPIMEND" run --require reduce-in-place "${LAUNCHER[@]}" \
        -n 1 -env MPIMEND_FIX off "$program" : -n 1 "$program"
    ((status != 0 && status != 124))
    assert_contains 'rank 0: error: MPICH 4.0.2 (ch4:ucx) has the fault reduce-in-place, and its fix is required but not active'
    assert_lacks PASS
}

@test "--require fails where the preload is missing or does not load" {
    own_prefix
    echo 'not a library' >"$LIBRARY"
    run -125 "$MPIMEND" run --require reduce-in-place touch ran
    assert_contains 'the preload does not load'
    rm "$LIBRARY"
    run -125 "$MPIMEND" run --require reduce-in-place touch ran
    assert_contains libmpimend.so
    [[ ! -e ran ]]

    need_stack debian-mpich
    program=$(build tests/loader/plain.c)
    run -125 "$LIMIT" 120 "${LAUNCHER[@]}" -n 1 "$program" : -n 1 "$MPIMEND" run --require reduce-in-place "$program"
}

@test "--require fails a program that no preload reaches: static, set-id or with a static MPI" {
    need_stack debian-mpich
    cc -static -o static -x c - <<<'int main(void) { return 0; }'
    cc "${STACK_CFLAGS[@]}" -o static-mpi "$ROOT/tests/loader/plain.c" -l:libmpich.a -lucp -lucs \
        -l:libhwloc.so.15 -lm
    install -m 4700 /bin/true set-id
    "$MPIMEND" run ./static
    for case in 'static:a static program' set-id:setuid 'static-mpi:linked in statically'; do
        run -125 "$MPIMEND" run --require reduce-in-place "./${case%:*}"
        assert_contains "${case#*:}"
    done
    run -125 "$LIMIT" 120 "$MPIMEND" run --require reduce-in-place "${LAUNCHER[@]}" -n 1 ./static-mpi
}
