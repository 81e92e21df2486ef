load ../../lib/test

@test "our OpenSHMEM and UCX constants are those of each stack's headers" {
    local stack
    for stack in debian-oshmem oshmem-4.1.6 oshmem-5.0.11; do
        need_stack "$stack"
        run "${CC:-cc}" -fsyntax-only "${STACK_CFLAGS[@]}" "$ROOT/tests/fixes/shmem/abi.c"
        assert_status 0
    done
}
