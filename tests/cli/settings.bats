# The variables, the site file and mpimend config.
load cli

value_of() { sed -n "s/^$1=\([^#]*[^ #]\)\? *#.*/\1/p" <<<"$output"; }

@test "a mended job is silent by default" {
    run rank
    assert_output PASS
}

@test "values are read in any case, trimmed, and as 1, yes or true" {
    for value in ON ' On ' 1 yes TRUE $'on\r'; do
        run env MPIMEND_VERBOSE="$value" MPIMEND_FIX="$value" MPIMEND_FIX_REDUCE_IN_PLACE="$value" "$MPIMEND" config
        assert_equal "$(value_of MPIMEND_VERBOSE)$(value_of MPIMEND_FIX)$(value_of MPIMEND_FIX_REDUCE_IN_PLACE)" ononon
        assert_lacks warning
    done
    for value in OFF 0 No false; do
        run env MPIMEND_FIX="$value" "$MPIMEND" config
        assert_equal "$(value_of MPIMEND_FIX)" off
    done
}

@test "a fix's own toggle stands over MPIMEND_FIX" {
    run rank MPIMEND_VERBOSE=on MPIMEND_FIX=off
    assert_lacks 'is active'
    run rank MPIMEND_VERBOSE=on MPIMEND_FIX=off MPIMEND_FIX_REDUCE_IN_PLACE=auto
    assert_equal "$(grep 'is active' <<<"$output")" 'mpimend: reduce-in-place is active'
    run rank MPIMEND_VERBOSE=on MPIMEND_FIX=on MPIMEND_FIX_REDUCE_IN_PLACE=off
    assert_contains 'is active'
    assert_lacks 'reduce-in-place is active'
}

@test "an unknown name or value gets one warning a job, the nearest spelling, and the default" {
    need_stack debian-mpich
    run mended 2 MPIMEND_VERBOS=on MPIMEND_FIX=of MPIMEND_FIX_REDUCE_INPLACE=off "$(build tests/loader/plain.c)"
    assert_pass
    assert_equal "$(grep -c '^mpimend: ' <<<"$output")" 3
    assert_contains 'MPIMEND_VERBOS is not a setting, and is ignored; did you mean MPIMEND_VERBOSE?'
    assert_contains 'did you mean MPIMEND_FIX_REDUCE_IN_PLACE?'
    assert_contains 'MPIMEND_FIX=of is not a valid value, and is ignored; did you mean o'
}

@test "the site file takes comments, spaces, quotes, CRLF and a byte order mark" {
    own_prefix
    printf '%s\r\n' $'\xef\xbb\xbf# ours' '' '  MPIMEND_VERBOSE = On  # for now' "export MPIMEND_LOG='a #1.log'" \
        'MPIMEND_FIX_REDUCE_IN_PLACE="off"' 'MPIMEND_CHECK=on' >prefix/etc/mpimend.conf
    run env MPIMEND_CHECK=off "$MPIMEND" config
    assert_lacks warning
    assert_equal "$(value_of MPIMEND_VERBOSE) $(value_of MPIMEND_FIX_REDUCE_IN_PLACE) $(value_of MPIMEND_CHECK)" 'on off off'
    grep -q "^MPIMEND_VERBOSE=on  *# $PWD/prefix/etc/mpimend.conf:3$" <<<"$output"
    grep -q '^MPIMEND_CHECK=off  *# environment$' <<<"$output"
    grep -q '^MPIMEND_FIX=auto  *# default$' <<<"$output"

    run rank
    assert_output PASS
    run cat 'a #1.log'
    assert_contains 'found MPICH 4.0.2'
    assert_lacks 'reduce-in-place is active'
}

@test "a bad line of the site file is named by its number, and the others hold" {
    own_prefix
    printf '%s\n' 'MPIMEND_FIX off' 'MPIMEND_LOG="open' 'VERBOSE=on' 'MPIMEND_CHECK=colective' >prefix/etc/mpimend.conf
    printf MPIMEND_ALL_RANKS=yes >>prefix/etc/mpimend.conf
    run "$MPIMEND" config
    assert_contains 'mpimend.conf:1: this line is not NAME=value'
    assert_contains 'mpimend.conf:2: the quotes'
    assert_contains 'mpimend.conf:3: VERBOSE is not a setting, and is ignored; did you mean MPIMEND_VERBOSE?'
    assert_contains 'mpimend.conf:4: MPIMEND_CHECK=colective is not a valid value, and is ignored; did you mean collective?'
    assert_equal "$(value_of MPIMEND_ALL_RANKS)" on
}

@test "a site file in UTF-16, or a folder in its place, is named as such" {
    own_prefix
    echo MPIMEND_FIX=off | iconv -t UTF-16 >prefix/etc/mpimend.conf
    run "$MPIMEND" config
    assert_contains 'save the file as UTF-8'
    rm prefix/etc/mpimend.conf && mkdir prefix/etc/mpimend.conf
    run rank
    assert_pass
    assert_contains 'mpimend.conf: Is a directory'
}
