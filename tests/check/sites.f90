! A misuse that reaches C through each of two Fortran bindings.
subroutine by_module()
    use mpi
    integer :: x, error
    call MPI_Send(x, -1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, error)
end subroutine

program sites
    use mpi_f08
    integer :: x, error
    call MPI_Init()
    call MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)
    call by_module()
    call MPI_Bcast(x, 1, MPI_INTEGER, 5, MPI_COMM_WORLD, error)
    call MPI_Finalize()
end program
