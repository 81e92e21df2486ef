#!/usr/bin/env bats
# The model test and the collective, on the packaged releases that tests/fixes/libfabric/sets.bats leaves out.

load ../lib/test
load ../fixes/libfabric/releases

sets_are_right() {
    agrees_with_model "$1"
    runs_a_collective "$1"
}

@test "address sets on libfabric 2.0.0" { sets_are_right libfabric-2.0.0; }
@test "address sets on libfabric 2.1.0" { sets_are_right libfabric-2.1.0; }
@test "address sets on libfabric 2.2.0" { sets_are_right libfabric-2.2.0; }
@test "address sets on libfabric 2.3.1" { sets_are_right libfabric-2.3.1; }
@test "address sets on libfabric 2.4.0" { sets_are_right libfabric-2.4.0; }
@test "address sets on libfabric 2.5.0" { sets_are_right libfabric-2.5.0; }
@test "address sets on libfabric 2.5.1" { sets_are_right libfabric-2.5.1; }
