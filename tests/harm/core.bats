# What the core and `mpimend run` must not do to a correct job.
load ../lib/test

@test "the first call does not deadlock with a constructor in another thread" {
    need_stack debian-mpich
    plugin=$(build tests/harm/lock_order.c -DPLUGIN -shared -fPIC)
    program=$(build tests/harm/lock_order.c)
    for delay in $(seq 0 15 1500); do
        run "$LIMIT" 20 env "LD_PRELOAD=$LIBRARY" "$program" "$plugin" "$delay"
        assert_pass "with a delay of $delay microseconds"
    done
}

@test "a job's environment is not written, even while MPI starts" {
    run nm --dynamic --undefined-only --just-symbols "$LIBRARY"
    assert_contains getenv
    assert_equal "$(grep -E '^(set|unset|put|clear)env' <<<"$output")" ''
}

@test "a pipe as the site file gets a warning, and a link to /dev/null none" {
    need_stack debian-mpich
    mkdir lib etc
    cp "$LIBRARY" lib
    mkfifo etc/mpimend.conf
    program=$(build tests/faults/reduce/reduce_in_place.c)
    SECONDS_ALLOWED=30 LIBRARY=$PWD/lib/libmpimend.so run mended 2 "$program"
    assert_pass
    assert_contains "cannot read $PWD/etc/mpimend.conf: it is not a regular file"
    ln -sf /dev/null etc/mpimend.conf
    LIBRARY=$PWD/lib/libmpimend.so run mended 2 "$program"
    assert_output PASS
}

@test "a job under mpimend run connects to a bare job" {
    need_stack debian-openmpi
    program=$(build tests/harm/connect_bare.c)
    "$LIMIT" 60 ompi-server --no-daemonize -r uri >server.log 2>&1 3>&- &
    server=$!
    for _ in $(seq 100); do [[ -s uri ]] || sleep 0.1; done
    start_job --ompi-server file:uri -n 1 "$program" server port >bare.log 2>&1 3>&- &
    bare_job=$!
    run "$LIMIT" 40 "$MPIMEND" run "${LAUNCHER[@]}" --ompi-server file:uri -n 1 "$program" client port
    kill "$server"
    assert_status 0
    wait "$bare_job"
    assert_equal "$(<bare.log)" PASS
}

@test "mpimend run lets Open MPI see the name java, however variables are handed on" {
    # A stand-in for the JVM, which shows what the launcher gave it.
    # shellcheck disable=SC2016 # it expands them
    printf '#!/bin/sh\necho "$*"\necho "$LD_PRELOAD $MPIMEND_ALL_RANKS $OTHER" >&2\n' >java
    chmod +x java
    for stack in debian-openmpi openmpi-5.0.11; do
        need_stack "$stack"
        bare_arguments=$(start_job -n 1 ./java Main 2>/dev/null)
        [[ $stack != debian-* || $bare_arguments == *java.library.path*Main ]] || fail "the launcher gave: $bare_arguments"
        for options in '' '-x OTHER=1' '-x LD_PRELOAD=libm.so.6' '--mca mca_base_env_list OTHER=1'; do
            # shellcheck disable=SC2086 # a list of words
            run --separate-stderr "$LIMIT" 60 "$MPIMEND" run "${LAUNCHER[@]}" $options -n 1 ./java Main
            assert_output "$bare_arguments"
            # shellcheck disable=SC2154 # `run` sets it
            output=$stderr
            assert_contains "$LIBRARY on"
            [[ $options != *OTHER* ]] || assert_contains ' on 1'
            [[ $options != *libm.so* ]] || assert_contains 'libm.so.6:'
        done
    done
}

@test "mpimend run leaves the program's own name and arguments in Open MPI's variables" {
    need_stack debian-openmpi
    run "$LIMIT" 60 "$MPIMEND" run "${LAUNCHER[@]}" -n 1 printenv OMPI_COMMAND OMPI_ARGV
    assert_output $'printenv\nOMPI_COMMAND OMPI_ARGV'
}
