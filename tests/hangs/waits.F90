! Waits for a receive, after the same calls from this line and from others have returned.
program waits
#ifdef F08
  use mpi_f08
  type(MPI_Request) :: request
#else
  use mpi
  integer :: request
#endif
  integer :: i, value, error
  call MPI_Init(error)
  do i = 1, 3
    call MPI_Irecv(value, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_WORLD, request, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end do
  do i = 1, 3
    call MPI_Irecv(value, 1, MPI_INTEGER, merge(0, MPI_PROC_NULL, i == 3), 7, MPI_COMM_WORLD, request, error) ! made
    call MPI_Wait(request, MPI_STATUS_IGNORE, error) ! waits
  end do
  call MPI_Finalize(error)
end program
