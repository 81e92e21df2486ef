# mpimend list, and the command as a whole.
load cli

@test "list shows the catalogue, one row, and both as JSON" {
    run -0 "$MPIMEND" list
    grep -Eq '^reduce-in-place +crash +rank +MPI_Reduce with MPI_IN_PLACE' <<<"$output"
    assert_equal "$("$MPIMEND" list --json | jq length)" $((${#lines[@]} - 1))
    run -0 "$MPIMEND" list REDUCE_IN_PLACE
    assert_contains 'MPICH ch4 from 3.4.0 before 4.1.2'
    assert_contains MPIMEND_FIX_REDUCE_IN_PLACE
    assert_equal "$("$MPIMEND" list --json reduce-in-place | jq -c .affects)" \
        '[{"library":"MPICH ch4","since":"3.4.0","fixed_in":"4.1.2"}]'
}

@test "a mistyped id or command gets the nearest one" {
    run -2 "$MPIMEND" list reduce-inplace
    assert_output 'mpimend: there is no fix called reduce-inplace; did you mean reduce-in-place?'
    run -2 "$MPIMEND" lsit
    assert_contains 'did you mean list?'
}

@test "each command has --help, and there is a version" {
    for command in run list scan selftest config report patch-source; do
        run -0 "$MPIMEND" "$command" --help
        assert_contains "mpimend $command"
    done
    run -0 "$MPIMEND" --version
    assert_output "mpimend $(cat "$ROOT/VERSION")"
}

@test "colour is for a terminal only" {
    run "$MPIMEND" list
    assert_lacks $'\e['
    run env -u NO_COLOR script -qc "'$MPIMEND' list" /dev/null </dev/null
    assert_contains $'\e[1m'
}

@test "output that cannot be written is an error" {
    run -2 sh -c "'$MPIMEND' list >/dev/full"
    assert_contains 'cannot write to stdout'
}

@test "every fix that acts in a job has a reproducer" {
    for id in $("$MPIMEND" list --json | jq -r '.[] | select(.scope != "source") | .id'); do
        grep -qx " \* fix: $id" "$ROOT"/tests/faults/*/*.c || fail "$id has no reproducer"
    done
}

@test "the catalogue page is what the rows say" {
    "$ROOT/scripts/catalogue" "$MPIMEND" | diff "$ROOT/docs/catalogue.md" - || fail "run: make catalogue"
}
