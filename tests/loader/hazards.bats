# Threads, fork, callbacks, and calls out of time.
load loader

on_both() {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        run mended 2 "${COUNTED[@]}" "${@:3}" "$(build tests/loader/hazards.c)" "$1"
        assert_reached "$2"
        assert_equal "$(grep -c 'reduce-in-place mended' <<<"$output")" 1
    done
}

@test "threads race on the first call" { on_both threads '4 calls' MPIMEND_CHECK=on; }
@test "a forked child exits, and reports nothing of its parent's" { on_both fork '2 calls'; }
@test "calls from an error handler, an operation and MPI_Finalize are mended" { on_both callbacks '3 calls'; }
@test "memory is flat over ten million calls" { on_both many '11000 calls' MPIMEND_CHECK=on; }

@test "a call before init or after finalize gets the library's own error" {
    for stack in debian-mpich debian-openmpi; do
        need_stack "$stack"
        program=$(build tests/loader/hazards.c)
        for moment in early late; do
            run bare 1 "$program" "$moment"
            bare_status=$status bare_words=$(grep -E 'MPI routine|function was called' <<<"$output")
            run mended 1 MPIMEND_FIX=on MPIMEND_CHECK=on "$program" "$moment"
            assert_status "$bare_status"
            assert_contains "$bare_words"
        done
    done
}
