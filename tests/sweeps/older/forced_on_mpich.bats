load ../no_harm

@test "every fix forced on over mpich-3.4.3" { forced mpich-3.4.3; }
@test "every fix forced on over mpich-4.0.3" { forced mpich-4.0.3; }
@test "every fix forced on over mpich-4.1.1" { forced mpich-4.1.1; }
@test "every fix forced on over mpich-4.1.2" { forced mpich-4.1.2; }
@test "every fix forced on over mpich-4.3.2" { forced mpich-4.3.2; }
@test "every fix forced on over abi-mpich-5.0.2" { forced abi-mpich-5.0.2; }
