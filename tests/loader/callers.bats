# The preload reaches every language, and every way of linking.
load loader

fortran() {
    need_stack "debian-$1"
    for binding in MPIF_H USE_MPI USE_MPI_F08; do
        "mpif90.$1" -w -fallow-argument-mismatch "-D$binding" -o program "$ROOT/tests/loader/in_place.F90"
        run mended 2 "${COUNTED[@]}" ./program
        assert_reached
    done
}

linked() {
    need_stack "$1"
    for flags in '-fPIE -pie' '-fno-pie -no-pie' '-fno-plt'; do
        # shellcheck disable=SC2086 # two flags
        run mended 2 "${COUNTED[@]}" "$(build tests/loader/plain.c $flags)"
        assert_reached
    done
    run mended 2 "${COUNTED[@]}" LD_BIND_NOW=1 "$(build tests/loader/plain.c -fPIE -pie)"
    assert_reached
}

cxx() {
    need_stack "$1"
    run mended 2 "${COUNTED[@]}" MPIMEND_CHECK=on \
        "$(CC=c++ build tests/loader/cancel.cpp -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX)"
    assert_reached
}

python() {
    need_stack "$1"
    run mended 2 "${COUNTED[@]}" "${STACK_PREFIX:-/usr}/bin/python3" "$ROOT/tests/loader/in_place.py"
    assert_reached
}

session() {
    need_stack "$1"
    run mended 2 "${COUNTED[@]}" MPIMEND_CHECK=on "$(build tests/loader/session.c)"
    assert_reached
}

large_counts() {
    need_stack "$1"
    run mended 2 "$(build tests/loader/large_counts.c)"
    assert_pass
    assert_contains 'MPI_Allreduce_c: this MPI has no large counts'
}

@test "Fortran's three bindings on MPICH" { fortran mpich; }
@test "Fortran's three bindings on Open MPI" { fortran openmpi; }
@test "PIE, non-PIE, -fno-plt and LD_BIND_NOW on MPICH" { linked debian-mpich; }
@test "PIE, non-PIE, -fno-plt and LD_BIND_NOW on Open MPI" { linked debian-openmpi; }
@test "PIE, non-PIE, -fno-plt and LD_BIND_NOW on the MPI-5 ABI" { linked abi-mpich-5.0.2; }
@test "C++ on MPICH" { cxx debian-mpich; }
@test "C++ on Open MPI" { cxx debian-openmpi; }
@test "Debian's mpi4py on Open MPI" { python debian-openmpi; }
@test "mpi4py 4 on an MPI-3 library" { python openmpi-4.1.6+mpi4py; }
@test "mpi4py 4 on MPICH" { python mpich-4.1.1+mpi4py; }
@test "a session without MPI_Init on Debian's MPICH" { session debian-mpich; }
@test "a session without MPI_Init on MPICH 5" { session mpich-5.0.2; }
@test "a session without MPI_Init on Open MPI 5" { session openmpi-5.0.11; }
@test "MPI-4 names fall back on Open MPI 4" { large_counts debian-openmpi; }
@test "MPI-4 names fall back on MPICH 3" { large_counts mpich-3.4.3; }

@test "a datatype in the executable's own heap is not taken for a predefined one" {
    need_stack debian-openmpi
    run mended 2 MPIMEND_VERBOSE=on "$(build tests/loader/static_heap.c -fno-builtin)"
    assert_pass
    assert_contains 'reduce-lower-bound mended 2 calls'
}
