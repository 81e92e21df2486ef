# Where the log goes, and that nothing under it stops a job.
load cli

@test "a log path takes the host, rank, pid and job id, and outside text stays one name" {
    need_stack debian-mpich
    run mended 2 MPIMEND_VERBOSE=on MPIMEND_LOG='%h-%r-%j-100%%.%p' SLURM_JOB_ID=../7 "$(build tests/loader/plain.c)"
    assert_output $'PASS\nPASS'
    grep -q 'rank 0: found MPICH' "$(hostname)-0-.._7-100%".[0-9]*
    grep -q 'rank 1: reduce-in-place mended 1 call' "$(hostname)-1-.._7-100%".[0-9]*
}

@test "JSON records carry their format version, and any bytes stay text" {
    run rank MPIMEND_VERBOSE=on MPIMEND_LOG=log MPIMEND_LOG_FORMAT=JSON SLURM_JOB_ID=$'a"\\\n\xffé'
    assert_output PASS
    run jq -sc 'map(.mpimend) | unique' log
    assert_output '[1]'
    run jq -sr 'map(select(.event == "stack"))[0] | .job, .library' log
    assert_output $'a"\\\n\xef\xbf\xbdé\nMPICH 4.0.2 (ch4:ucx)'
}

@test "a log that cannot be opened gets one warning, and stderr is used" {
    run --separate-stderr rank MPIMEND_VERBOSE=on MPIMEND_LOG=missing/log
    assert_output PASS
    # shellcheck disable=SC2154 # run sets it
    output=$stderr
    assert_equal "$(grep -c "cannot write the log to $PWD/missing/log (No such file or directory)" <<<"$output")" 1
    assert_contains 'reduce-in-place is active'
}

@test "a full disk, a file size limit or a pipe that nobody reads does not stop the job" {
    mkfifo pipe
    truncate -s 2G large
    for log in /dev/full large pipe; do
        ulimit -f $((1024 * 1024))
        run rank MPIMEND_VERBOSE=on MPIMEND_LOG="$log"
        assert_pass
        assert_contains 'cannot write the log'
    done
}

@test "a closed pipe for stderr does not stop the job" {
    rank >/dev/null
    exec {closed}> >(true)
    wait $!
    assert_equal "$(rank MPIMEND_VERBOSE=on 2>&"$closed")" PASS
}

@test "each record is one appending write" {
    need_stack debian-mpich
    strace -o calls -P "$PWD/log" -E LD_PRELOAD="$LIBRARY" -E MPIMEND_VERBOSE=on -E MPIMEND_LOG=log \
        "$(build tests/loader/plain.c)"
    records=$(wc -l <log)
    ((records > 1))
    assert_equal "$(grep -c '^write(' calls) $(grep -c O_APPEND calls)" "$records $records"
}

@test "with syslog, a job leaves one line with its id, user, program and fixes" {
    need_stack debian-mpich
    program=$(build tests/loader/plain.c)
    run /usr/bin/python3 - "${LAUNCHER[@]}" -n 2 env LD_PRELOAD="$LIBRARY" MPIMEND_LOG=syslog:socket SLURM_JOB_ID=4711 "$program" <<'PYTHON'
import select, socket, subprocess, sys
with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as log:
    log.bind("socket")
    subprocess.run(sys.argv[1:], check=True, timeout=120, stdout=subprocess.DEVNULL)
    while select.select([log], [], [], 0)[0]:
        print(log.recv(9000).decode())
PYTHON
    assert_status 0
    assert_contains 'rank 1: reduce-in-place guarded a call that might have gone wrong, in job 4711'
    output=$(grep user= <<<"$output")
    [[ $output != *$'\n'* && $output == "<14>mpimend: rank 0: job=4711 user=$(id -un) fixes="*reduce-in-place*" program=$program" ]]
}
