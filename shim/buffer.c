#include "shim/buffer.h"

#include "shim/communicator.h"

bool buffer_span(mpi_count count, mpi_type type, struct buffer_span *span)
{
    mpi_count size, lb, extent, true_lb, true_extent, reach;
    *span = (struct buffer_span){0};
    if (count < 0 || type == MPI_DATATYPE_NULL || mpi_Type_size_x(type, &size) != MPI_SUCCESS)
        return false;
    if (count == 0 || size == 0)
        return true;
    mpi_Type_get_extent_x(type, &lb, &extent);
    mpi_Type_get_true_extent_x(type, &true_lb, &true_extent);
    if (__builtin_mul_overflow(count - 1, extent, &reach) ||
        __builtin_mul_overflow(count, size, &span->data))
        return false;
    span->first = true_lb + (reach < 0 ? reach : 0);
    return !__builtin_add_overflow(reach < 0 ? -reach : reach, true_extent, &span->length);
}

/* A displacement moves both bounds, so the extent stays. */
int buffer_shift_type(mpi_type type, mpi_aint shift, mpi_type *shifted)
{
    const mpi_aint back = -shift;
    const int error = mpi_Type_create_hindexed_block(1, 1, &back, type, shifted);
    return error == MPI_SUCCESS ? mpi_Type_commit(shifted) : error;
}

static int make(struct buffer_copy *copy, const struct buffer_span *span)
{
    /* The address is aligned, as the program's own was, wherever the data begins. */
    const size_t lead = (size_t)span->first % SCRATCH_ALIGNMENT;
    if (span->length > SIZE_MAX - lead || !scratch_take(&copy->scratch, lead + span->length))
        return MPI_ERR_NO_MEM;
    copy->address = (void *)((uintptr_t)copy->scratch.bytes + lead - (uintptr_t)span->first);
    return MPI_SUCCESS;
}

int buffer_make(struct buffer_copy *copy, mpi_count count, mpi_type type)
{
    struct buffer_span span;
    return buffer_span(count, type, &span) ? make(copy, &span) : MPI_ERR_NO_MEM;
}

/* A gather on one rank is the library's own typed copy, which needs no second buffer. */
static int transfer_with_gaps(void *to, const void *from, mpi_count count, mpi_type type,
                              mpi_comm comm)
{
    mpi_comm alone;
    int error = comm_make_private(comm, &alone);
    if (error != MPI_SUCCESS)
        return error;
    mpi_Comm_set_errhandler(alone, MPI_ERRORS_RETURN);
    if (count == (int)count)
        error = mpi_Gather(from, (int)count, type, to, (int)count, type, 0, alone);
    else
        error = mpi_Gather_c(from, count, type, to, count, type, 0, alone);
    mpi_Comm_free(&alone);
    return error;
}

static int transfer(void *to, const void *from, const struct buffer_span *span, mpi_count count,
                    mpi_type type, mpi_comm comm)
{
    if (span->data != span->length)
        return transfer_with_gaps(to, from, count, type, comm);
    if (span->length)
        memcpy((void *)((uintptr_t)to + (uintptr_t)span->first),
               (const void *)((uintptr_t)from + (uintptr_t)span->first), span->length);
    return MPI_SUCCESS;
}

int buffer_transfer(void *to, const void *from, mpi_count count, mpi_type type, mpi_comm comm)
{
    struct buffer_span span;
    return buffer_span(count, type, &span) ? transfer(to, from, &span, count, type, comm)
                                           : MPI_ERR_TYPE;
}

int buffer_copy(struct buffer_copy *copy, const void *from, mpi_count count, mpi_type type,
                mpi_comm comm)
{
    struct buffer_span span;
    int error = buffer_span(count, type, &span) ? make(copy, &span) : MPI_ERR_NO_MEM;
    if (error != MPI_SUCCESS)
        return error;
    error = transfer(copy->address, from, &span, count, type, comm);
    if (error != MPI_SUCCESS)
        buffer_release(copy);
    return error;
}

void buffer_release(struct buffer_copy *copy)
{
    scratch_give_back(&copy->scratch);
}
