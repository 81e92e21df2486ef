# The diagnostic mode's rules for Open MPI's convertor.

load unpack

misuse() {
    program_on "$1" misuse
    run mended 1 MPIMEND_CHECK=on "$PROGRAM" "$2"
    assert_pass
}

@test "convertor rules: a fragment that runs past the end" {
    misuse debian-openmpi too-long
    assert_contains '[unpack-past-end] opal_convertor_unpack: iov is 24 bytes at offset 24; expected at most 16,'
    misuse openmpi-4.0.5 after-the-end
    assert_contains '[unpack-past-end] opal_convertor_unpack: iov is 1 bytes at offset 40; expected at most 0,'
}

@test "convertor rules: a message longer than its receive is traced to the MPI call" {
    misuse debian-openmpi truncated
    assert_contains '[message-truncated] MPI_Sendrecv: the message from source 0 with tag 0'
    assert_lacks unpack-past-end
    assert_contains misuse.c
}

@test "convertor rules: a convertor that does not receive" {
    misuse debian-openmpi sending
    assert_contains '[unpack-not-receiving] opal_convertor_unpack: convertor is prepared to send'
    misuse openmpi-5.0.11 unprepared
    assert_contains '[unpack-not-receiving] opal_convertor_unpack: convertor is not prepared'
}

@test "convertor rules: the library's own unpacking in a correct program is no finding" {
    program_on openmpi-4.0.5 misuse
    for components in OMPI_MCA_osc=pt2pt OMPI_MCA_coll_sm_priority=100; do
        run mended 2 MPIMEND_CHECK=on "$components" "$PROGRAM" correct
        assert_pass
        assert_lacks misuse
    done
}
