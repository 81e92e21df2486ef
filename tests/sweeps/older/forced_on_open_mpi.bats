load ../no_harm

@test "every fix forced on over openmpi-4.0.1" { forced openmpi-4.0.1; }
@test "every fix forced on over openmpi-4.0.5" { forced openmpi-4.0.5; }
@test "every fix forced on over openmpi-4.1.1" { forced openmpi-4.1.1; }
@test "every fix forced on over openmpi-4.1.6" { forced openmpi-4.1.6; }
@test "every fix forced on over openmpi-5.0.5" { forced openmpi-5.0.5; }
@test "every fix forced on over oshmem-4.1.6" { forced oshmem-4.1.6; }
