#!/usr/bin/env bats
# libfabric's address sets, on each packaged release.

load ../../lib/test
load releases

@test "random set calls agree with the model on 1.15.2" { agrees_with_model libfabric-1.15.2; }
@test "random set calls agree with the model on Debian's" { agrees_with_model debian-libfabric; }
@test "random set calls agree with the model on 1.22.0" { agrees_with_model libfabric-1.22.0; }
@test "random set calls agree with the model on 2.6.0" { agrees_with_model libfabric-2.6.0; }

@test "a collective over a set that started empty on 1.15.2" { runs_a_collective libfabric-1.15.2; }
@test "a collective over a set that started empty on Debian's" { runs_a_collective debian-libfabric; }
@test "a collective over a set that started empty on 1.22.0" { runs_a_collective libfabric-1.22.0; }
@test "a collective over a set that started empty on 2.6.0" { runs_a_collective libfabric-2.6.0; }

@test "bare, that collective gets no further than its empty set" {
    need_stack debian-libfabric
    run bare 1 "$(build tests/fixes/libfabric/collective.c)"
    assert_failure
}

@test "an MPI that loads libfabric in a plug-in runs over a followed fabric" {
    need_stack debian-openmpi
    run mended 2 MPIMEND_VERBOSE=on OMPI_MCA_pml=cm OMPI_MCA_mtl=ofi \
        'OMPI_MCA_mtl_ofi_provider_include=tcp;ofi_rxm' "$(build tests/faults/reduce/reduce_in_place.c)"
    assert_pass
    assert_contains 'found libfabric 1.17'
}

@test "an impossible set is refused by av-set-empty alone, where the library overruns or fails" {
    for stack in debian-libfabric libfabric-1.15.2; do
        need_stack "$stack"
        run mended 1 MPIMEND_FIX=off MPIMEND_FIX_AV_SET_EMPTY=on \
            "$(build tests/faults/libfabric/av_set_invalid.c -DANY_RELEASE)"
        assert_output PASS
    done
}

@test "nothing leaks" {
    need_stack debian-libfabric
    run mended 1 MPIMEND_ALL_RANKS=on "$(build tests/fixes/libfabric/leaks.c)"
    assert_output PASS
}

@test "without the word that all ranks have it, the algebra stays the library's and is told once" {
    need_stack debian-libfabric
    run bare 1 "$(build tests/faults/libfabric/av_set_algebra.c)"
    local verdict=$output
    run mended 1 "$(build tests/faults/libfabric/av_set_algebra.c)"
    assert_contains "$verdict"
    assert_equal "$(grep -c 'is affected by av-set-algebra' <<<"$output")" 1
}

@test "a fabric is followed however it was opened" {
    need_stack debian-libfabric
    for way in fi_fabric FABRIC_1.0 fi_domain2; do
        run mended 1 "$(build tests/fixes/libfabric/ways_in.c)" "$way"
        assert_output 'followed, Invalid argument'
    done
    need_stack libfabric-2.6.0
    run mended 1 "$(build tests/fixes/libfabric/ways_in.c)" fi_fabric2
    assert_output 'followed, Invalid argument'
}

@test "other providers, and all with the fixes off, keep their own tables" {
    need_stack debian-libfabric
    local program provider
    program=$(build tests/fixes/libfabric/ways_in.c)
    for provider in sockets 'udp;ofi_rxd'; do
        run bare 1 FI_PROVIDER=sockets,udp "$program" fi_fabric "$provider"
        local unmended=$output
        run mended 1 FI_PROVIDER=sockets,udp "$program" fi_fabric "$provider"
        assert_contains untouched
        assert_output "$unmended"
    done
    run mended 1 MPIMEND_FIX=off "$program" fi_fabric
    assert_output 'untouched, Success'
}

@test "a hook provider's lack of fi_av_set stays an error" {
    need_stack debian-libfabric
    run mended 1 FI_HOOK=noop "$(build tests/fixes/libfabric/ways_in.c)" fi_fabric
    assert_output 'followed, Function not implemented'
}

@test "the release is read with its patch level" {
    need_stack libfabric-1.15.2
    run mended 1 MPIMEND_VERBOSE=on "$(build tests/faults/libfabric/av_set_empty.c)"
    assert_contains 'libfabric 1.15.2'
}
