load no_harm

@test "every fix forced on over debian-mpich" { forced debian-mpich; }
@test "every fix forced on over mpich-5.0.2" { forced mpich-5.0.2; }
