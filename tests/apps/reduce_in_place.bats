load ../lib/test

@test "OpenCoarrays' co_sum crashes bare, and is right mended" {
    need_stack debian-mpich
    mpif90.mpich -fcoarray=lib -o co_sum "$ROOT/tests/apps/co_sum.f90" -l:libcaf_mpich.so.3
    run bare 2 ./co_sum
    assert_failure
    assert_lacks 'sum = 3.0'
    run -0 mended 2 ./co_sum
    assert_contains 'sum = 3.0'
}
