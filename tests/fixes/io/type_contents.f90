! MPI_Type_get_contents from Fortran, into arrays with room to spare.
program type_contents
    use mpi
    implicit none
    integer :: error, vector, integers(40), types(40)
    integer(MPI_ADDRESS_KIND) :: addresses(40)

    call MPI_Init(error)
    call MPI_Type_vector(2, 3, 5, MPI_INTEGER, vector, error)
    call MPI_Type_get_contents(vector, 40, 40, 40, integers, addresses, types, error)
    if (all(integers(1:3) == [2, 3, 5]) .and. types(1) == MPI_INTEGER) print '(a)', 'PASS'
    call MPI_Finalize(error)
end program
