#!/usr/bin/env bats
# The diagnostic mode's rules for fi_av_set.

load ../../lib/test

checked() {
    need_stack debian-libfabric
    run mended 1 MPIMEND_CHECK=on "${settings[@]}" "$(build tests/fixes/libfabric/attributes.c)" "$@"
}

# finds CASE RULE WORDS
finds() {
    checked "$1"
    assert_contains "[$2] fi_av_set: $3"
    assert_equal "$(grep -c misuse <<<"$output")" 1
}

@test "legal attributes give no finding" {
    checked empty empty-on-map empty-with-key start-past-end count-0 just-fits
    assert_output $'0\n0\n0\n0\n0\n0'
}

@test "each invalid combination is named, with its value" {
    finds null av-set-null 'attr is NULL'
    finds no-start av-set-one-end 'attr->start_addr is FI_ADDR_NOTAVAIL'
    finds no-end av-set-one-end 'attr->end_addr is FI_ADDR_NOTAVAIL'
    finds stride-0 av-set-stride 'attr->stride is 0'
    finds stride-alone av-set-stride 'attr->stride is 2'
    finds range-on-map av-set-range-on-map 'the range is 0 to 3'
    finds range-with-key av-set-key 'the range is 0 to 3'
    finds null-key av-set-key 'attr->comm_key is NULL'
    finds too-many av-set-too-many 'attr->count is 2; expected 0, or at least the 3 members'
}

@test "the rules need no fix to be on" {
    local settings=(MPIMEND_FIX=off)
    finds no-start av-set-one-end attr
}

@test "the site is the program's line, whether the header's fi_av_set is inlined or not" {
    need_stack debian-libfabric
    local level
    for level in -O0 -O2; do
        run mended 1 MPIMEND_CHECK=on "$(build tests/fixes/libfabric/attributes.c "$level")" no-start
        assert_contains "at $ROOT/tests/fixes/libfabric/attributes.c:"
    done
}
