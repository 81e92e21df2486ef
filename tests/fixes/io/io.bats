# What the reproducers of the file, datatype and point-to-point fixes cannot show.
# shellcheck source=tests/lib/test.bash
source "$BATS_TEST_DIRNAME/../../lib/test.bash"

@test "Open MPI's and UCX's structs are laid out as shim/libraries/abi has them" {
    need_stack debian-openmpi
    run "${CC:-cc}" -fsyntax-only -D_GNU_SOURCE -I"$ROOT" "${STACK_CFLAGS[@]}" \
        "$BATS_TEST_DIRNAME/layouts.c"
    assert_status 0
}

@test "type-contents-roomy serves Fortran, whose binding converts the spare entries too" {
    need_stack debian-openmpi
    need_command mpif90.openmpi
    mpif90.openmpi -o program "$BATS_TEST_DIRNAME/type_contents.f90"
    run bare 1 MALLOC_PERTURB_=85 ./program
    assert_failure
    run mended 1 MALLOC_PERTURB_=85 ./program
    assert_pass mended
}

@test "external32-struct raises MPI_ERR_TRUNCATE for a short buffer, and stays within it" {
    need_stack debian-mpich
    run mended 1 "$(build tests/fixes/io/external32_room.c)"
    assert_pass mended
}

@test "an opt-in external32 fix that is off is named by the diagnostic mode, and changes no byte" {
    need_stack debian-openmpi
    run mended 1 MPIMEND_CHECK=on "$(build tests/faults/datatype/external32_long_double.c)"
    assert_contains 'Set MPIMEND_FIX_EXTERNAL32_LONG_DOUBLE=on'
    assert_contains 'FAIL MPI_LONG_DOUBLE'
}

@test "file-seek-end leaves the shared pointer of Open MPI's ROMIO alone, beside a bare rank" {
    need_stack debian-openmpi
    run mixed 2 0 OMPI_MCA_io=^ompio "$(build tests/faults/io/file_seek_end_view.c)"
    assert_pass mended
}
