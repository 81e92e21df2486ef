# unpack-partial's engine on the real libraries. 4.0.1, 4.0.2 and 4.0.5 each describe a datatype
# in their own way.

load unpack

@test "unpack: random datatypes and cuts match the type map on Open MPI 4.0.1" {
    random_cuts openmpi-4.0.1 1500 1
}

@test "unpack: random datatypes and cuts match the type map on Open MPI 4.0.2" {
    random_cuts openmpi-4.0.2 1500 1
}

@test "unpack: random datatypes and cuts match the type map on Open MPI 4.0.5, in four threads" {
    random_cuts openmpi-4.0.5 600 4
}

@test "unpack: random datatypes and cuts match the type map when forced on over Debian's Open MPI" {
    random_cuts debian-openmpi 1000 1 "$FORCED"
}

@test "unpack: random datatypes and cuts match the type map when forced on over Open MPI 5.0" {
    random_cuts openmpi-5.0.11 1000 1 "$FORCED"
}

@test "unpack: the type map tells a bare Open MPI 4.0.5 from a mended one" {
    program_on openmpi-4.0.5 exchange
    # Open MPI's signal handler can hang on the heap that the fault has overwritten.
    SECONDS_ALLOWED=30 run bare 2 OMPI_MCA_opal_signal= "${ODD_TCP[@]}" "$PROGRAM" 0 300
    assert_failure
    exchange_over TCP openmpi-4.0.5 300
}

@test "unpack: random datatypes arrive over two TCP links on later releases, with no fix forced" {
    FIX=unpack-out-of-order exchange_over TCP debian-openmpi 300
    FIX=complex-stride exchange_over TCP openmpi-5.0.11 300
}

# No package of an affected release has the UCX PML.
@test "unpack: random datatypes arrive over the UCX PML, forced on" {
    exchange_over UCX debian-openmpi 300 "$FORCED"
}

@test "unpack: a freed datatype leaves nothing behind for the next at its address" {
    program_on openmpi-4.0.5 lifetime
    run mended 1 "$PROGRAM"
    assert_pass
}

@test "unpack: every byte arrives, and nothing is kept, when our allocations fail" {
    "${CC:-cc}" -shared -fPIC -o starve.so "$ROOT/tests/fixes/datatype/starve.c"
    for name in cuts lifetime; do
        program_on openmpi-4.0.5 "$name"
        run launch 1 "$(preload "$PWD/starve.so" "$LIBRARY")" "$PROGRAM" 0 400
        assert_pass "from $name"
        assert_contains 'allocations were refused'
    done
}

@test "unpack: conversion, device memory, sending and raw access stay with the library" {
    program_on openmpi-4.0.5 handover
    for case in converting device sending raw; do
        run mended 1 "$PROGRAM" "$case"
        assert_pass "for $case"
    done
}

@test "unpack: forced on over a layout that we do not know, it says so and stands aside" {
    program_on openmpi-3.1.4 handover
    run mended 1 "$FORCED" "$PROGRAM" raw
    assert_pass
    assert_contains "unpack-partial cannot act on Open MPI's OPAL 3.1.4"
}

@test "unpack: a later release does not get unpack-partial" {
    program_on debian-openmpi handover
    run mended 1 MPIMEND_VERBOSE=on "$PROGRAM" raw
    assert_pass
    assert_contains "found Open MPI's OPAL"
    assert_lacks unpack-partial
}
