! The all-to-all calls that take arrays of datatypes, with a derived one, on two ranks. BINDING is 77
! for mpif.h, 90 for the module mpi and 2008 for mpi_f08. The argument names the call.
program alltoallw
#if BINDING == 2008
    use mpi_f08
#define HANDLE(kind) type(kind)
#else
#if BINDING == 90
    use mpi
#endif
#define HANDLE(kind) integer
#endif
    implicit none
#if BINDING == 77
    include 'mpif.h'
#endif
    HANDLE(MPI_Comm) :: grid
    HANDLE(MPI_Datatype) :: one, types(6), absolute(6)
    HANDLE(MPI_Request) :: request
    integer(MPI_ADDRESS_KIND) :: offsets(6), address(1)
    integer, volatile :: sent(6), got(6)
    integer :: counts(6), starts(6), rank, face, wanted, wrong, i, error
    character(20) :: which

    call get_command_argument(1, which)
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Cart_create(MPI_COMM_WORLD, 3, [1, 1, 2], [.false., .false., .false.], .false., grid, error)
    call MPI_Type_contiguous(1, MPI_INTEGER, one, error)
    call MPI_Type_commit(one, error)
    sent = [(10 * rank + i, i = 1, 6)]
    starts = [(4 * i, i = 0, 5)]
    offsets = starts
    got = -1
    counts = 1
    types = one
    face = 6 - rank
    wanted = 15 - 9 * rank
    request = MPI_REQUEST_NULL

    select case (which)
    case ('neighbor')
        call MPI_Neighbor_alltoallw(sent, counts, offsets, types, got, counts, offsets, types, grid, error)
    case ('bottom')
        call MPI_Get_address(sent, address(1), error)
        call MPI_Type_create_hindexed(1, counts, address, MPI_INTEGER, absolute(1), error)
        call MPI_Type_commit(absolute(1), error)
        absolute = absolute(1)
        call MPI_Neighbor_alltoallw(MPI_BOTTOM, counts, offsets, absolute, got, counts, offsets, types, grid, error)
    case ('ineighbor')
        call MPI_Ineighbor_alltoallw(sent, counts, offsets, types, got, counts, offsets, types, grid, request, error)
#ifdef PERSISTENT
    case ('persistent')
        call PERSISTENT(sent, counts, offsets, types, got, counts, offsets, types, grid, MPI_INFO_NULL, request, error)
        call MPI_Start(request, error)
#endif
    case ('world')
        call MPI_Ialltoallw(sent, counts, starts, types, got, counts, starts, types, MPI_COMM_WORLD, request, error)
    case ('grid')
        call MPI_Ialltoallw(sent, counts, starts, types, got, counts, starts, types, grid, request, error)
    end select
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
    if (request /= MPI_REQUEST_NULL) call MPI_Request_free(request, error)
    if (which == 'world' .or. which == 'grid') then
        face = 2 - rank
        wanted = 11 - 9 * rank
    end if

    call MPI_Allreduce(abs(got(face) - wanted), wrong, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    if (rank == 0) print '(a)', merge('PASS', 'FAIL', wrong == 0)
    call MPI_Finalize(error)
end program
