# Which in-place reduces are worth a copy.
load ../../lib/test

on_stack() {
    need_stack "$1"
    PROGRAM=$(build tests/fixes/reduce/one_size.c)
}

# small_one_is_mended NAME=VALUE
small_one_is_mended() {
    run bare 2 "$1" "$PROGRAM" 1
    assert_lacks PASS
    run mended 2 "$1" "$PROGRAM" 1
    assert_pass "mended, with $1"
}

@test "with the default tuning, the copy begins above 2 KiB" {
    for stack in debian-mpich mpich-4.1.1; do
        on_stack "$stack"
        run mended 2 MPIMEND_VERBOSE=on "$PROGRAM" 256
        assert_pass
        assert_lacks 'reduce-in-place mended'
        run mended 2 MPIMEND_VERBOSE=on "$PROGRAM" 257
        assert_pass
        assert_contains 'reduce-in-place mended 1 call'
    done
}

@test "forced on, it is made at any size" {
    on_stack debian-mpich
    run mended 2 MPIMEND_VERBOSE=on MPIMEND_FIX=on "$PROGRAM" 1
    assert_contains 'reduce-in-place mended 1 call'
}

@test "so it is where a variable picks the faulty algorithm" {
    on_stack mpich-4.1.1
    small_one_is_mended MPIR_CVAR_REDUCE_COMPOSITION=1
}

@test "so it is where a tuning file does" {
    on_stack debian-mpich
    jq -n '{"collective=reduce": {"composition=MPIDI_Reduce_intra_composition_alpha": {}}}' >tuning.json
    small_one_is_mended "MPIR_CVAR_CH4_COLL_SELECTION_TUNING_JSON_FILE=$PWD/tuning.json"
}

@test "one buffer serves as both only where the library cannot crash on that" {
    for stack in debian-mpich mpich-4.1.1; do
        on_stack "$stack"
        for setting in NOLOCAL=1 NUM_CLIQUES=2 ODD_EVEN_CLIQUES=1 DEVICE_COLLECTIVES=none \
            REDUCE_DEVICE_COLLECTIVE=0 REDUCE_COMPOSITION=3 REDUCE_INTRA_ALGORITHM=nb; do
            run mended 2 "MPIR_CVAR_$setting" "$PROGRAM" 100000
            assert_pass "with $setting on $stack"
        done
    done
}
