! An in-place reduce to rank 1, through the binding that the preprocessor picks.
program in_place
#if defined(USE_MPI_F08)
    use mpi_f08
#elif defined(USE_MPI)
    use mpi
#endif
    implicit none
#if defined(MPIF_H)
    include 'mpif.h'
#endif
    integer :: rank, error
    double precision :: values(1000), unused(1000)

    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    values = rank + 1
    if (rank == 1) then
        call MPI_Reduce(MPI_IN_PLACE, values, 1000, MPI_DOUBLE_PRECISION, MPI_SUM, 1, MPI_COMM_WORLD, error)
        print '(a)', merge('PASS', 'FAIL', all(values == 3))
    else
        call MPI_Reduce(values, unused, 1000, MPI_DOUBLE_PRECISION, MPI_SUM, 1, MPI_COMM_WORLD, error)
    end if
    call MPI_Finalize(error)
end program
