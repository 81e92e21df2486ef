load no_harm

@test "every fix forced on over debian-openmpi" { forced debian-openmpi; }
@test "every fix forced on over debian-oshmem" { forced debian-oshmem; }
@test "every fix forced on over debian-libfabric" { forced debian-libfabric; }
@test "every fix forced on over openmpi-5.0.11" { forced openmpi-5.0.11; }
@test "every fix forced on over oshmem-5.0.11" { forced oshmem-5.0.11; }
@test "every fix forced on over libfabric-1.22.0" { forced libfabric-1.22.0; }
