load no_harm

@test "each rank bare in turn on debian-mpich" { some_bare debian-mpich; }
@test "each rank bare in turn on debian-openmpi" { some_bare debian-openmpi; }
@test "each rank bare in turn on mpich-5.0.2" { some_bare mpich-5.0.2; }
@test "each rank bare in turn on oshmem-5.0.11" { some_bare oshmem-5.0.11; }
