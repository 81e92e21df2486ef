# A program that calls MPI through the library's own handle passes every preload by.
load states

# through_ctypes LIBRARY STATEMENTS [NAME=VALUE...]
through_ctypes() {
    run mended 1 "${@:3}" /usr/bin/python3 -c "import ctypes, _ctypes, sys
mpi = ctypes.CDLL('$1', ctypes.RTLD_GLOBAL)
$2
print('done')"
}

job='mpi.MPI_Init(None, None); mpi.MPI_Finalize()'

@test "a process that bypassed the preload is told, and fails under --require" {
    for pair in debian-mpich:libmpich.so.12 debian-openmpi:libmpi.so.40; do
        need_stack "${pair%:*}"
        through_ctypes "${pair#*:}" "$job" MPIMEND_VERBOSE=on
        assert_status 0
        assert_equal "$(grep -c 'warning: this process bypassed the preload' <<<"$output")" 1
        assert_lacks 'ineighbor-periodic is active'
        through_ctypes "${pair#*:}" "$job" MPIMEND_REQUIRE=ineighbor-periodic
        assert_status 1
        assert_contains 'the fix ineighbor-periodic is required'
        assert_contains 'done'
    done
}

@test "it is told too if it has closed the library, and its own failing status stays" {
    need_stack debian-mpich
    through_ctypes libmpich.so.12 "$job; _ctypes.dlclose(mpi._handle)" MPIMEND_REQUIRE=reduce-in-place
    assert_status 1
    assert_contains 'bypassed the preload'
    through_ctypes libmpich.so.12 "$job; sys.exit(7)" MPIMEND_REQUIRE=reduce-in-place
    assert_status 7
}

@test "nothing is said if MPI was never started, or was called without a library's name" {
    need_stack debian-mpich
    through_ctypes libmpich.so.12 'mpi.MPI_Initialized(ctypes.byref(ctypes.c_int()))' MPIMEND_REQUIRE=reduce-in-place
    assert_output 'done'
    through_ctypes libmpich.so.12 "mpi = ctypes.CDLL(None); $job" MPIMEND_REQUIRE=reduce-in-place
    assert_output 'done'
    through_ctypes libmpich.so.12 "$job" MPIMEND_FIX=off
    assert_output 'done'
}
