# The repairs of accumulates are made for Open MPI's osc/rdma, and must spare its other components.
load ../../lib/test

# accumulates_on COMPONENT REPRODUCER
accumulates_on() {
    need_stack debian-openmpi
    run mended 2 MPIMEND_VERBOSE=on "OMPI_MCA_osc=$1" "$(build "tests/faults/rma/$2.c")"
}

@test "the operation is replaced on osc/rdma alone" {
    accumulates_on rdma get_accumulate_result
    assert_contains 'get-accumulate-result mended'
    accumulates_on pt2pt get_accumulate_result
    assert_pass
    assert_lacks 'get-accumulate-result mended'
}

@test "osc/pt2pt still refuses padded pairs, which it would get wrong in a derived type" {
    accumulates_on pt2pt accumulate_padded_pairs
    assert_failure
    assert_contains 'MPI_DOUBLE_INT datatype is currently unsupported'
}
