load ../../lib/test

@test "MPI_Isendrecv and MPI_Isendrecv_replace work on an MPI-3 library" {
    need_stack debian-openmpi
    local source
    for source in faults/point_to_point/isendrecv{,_derived_type,_replace_packed}.c fixes/point_to_point/isendrecv_fallback.c; do
        run mended 2 "$(build "tests/$source" -fPIC)"
        assert_pass "from $source"
    done
}
