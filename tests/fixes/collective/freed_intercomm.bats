load ../../lib/test

@test "nbc-freed-comm warns only if an intercommunicator is freed during a reduce-scatter" {
    for stack in debian-openmpi openmpi-5.0.11; do
        need_stack "$stack"
        program=$(build tests/fixes/collective/freed_intercomm.c)
        run mended 2 "$program"
        assert_pass
        assert_lacks 'affected by'
        run mended 2 MPIMEND_LOG="$PWD/$stack.log" "$program" early
        run cat "$stack".log*
        assert_contains 'may be affected by nbc-freed-comm'
    done
}
