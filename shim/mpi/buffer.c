#include "shim/mpi/buffer.h"

#include "shim/mpi/communicator.h"
#include "shim/mpi/type_contents.h"

#include <limits.h>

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

mpi_count extent_of(mpi_type type)
{
    mpi_count lb, extent = 0;
    mpi_Type_get_extent_x(type, &lb, &extent);
    return extent;
}

static int move_once(bool packs, void *typed, void *packed, mpi_count count, mpi_type type,
                     mpi_count bytes, mpi_comm comm)
{
    mpi_count position = 0;
    if (fits_int(bytes))
        return packs ? mpi_Pack(typed, (int)count, type, packed, (int)bytes, &position, comm)
                     : mpi_Unpack(packed, (int)bytes, &position, typed, (int)count, type, comm);
    if (!mpi_has(Pack_c))
        return comm_raise(comm, MPI_ERR_COUNT);
    return packs ? mpi_Pack_c(typed, count, type, packed, bytes, &position, comm)
                 : mpi_Unpack_c(packed, bytes, &position, typed, count, type, comm);
}

static int move(bool packs, void *typed, void *packed, mpi_count count, mpi_type type,
                mpi_comm comm)
{
    const mpi_count size = block_bytes(1, type);
    if (size == 0 || count <= 0)
        return MPI_SUCCESS;
    /* Not every library packs from MPI_BOTTOM, so the data is described from another address. */
    mpi_type used = type;
    int error = typed ? MPI_SUCCESS : buffer_shift_type(type, (mpi_aint)packed, &used);
    const mpi_count most = size < INT_MAX ? INT_MAX / size : 1;
    for (mpi_count done = 0; done < count && error == MPI_SUCCESS; done += most) {
        const mpi_count items = count - done < most ? count - done : most;
        error =
            move_once(packs, displaced(typed ? typed : packed, done ? done * extent_of(type) : 0),
                      displaced(packed, done * size), items, used, items * size, comm);
    }
    if (used != type)
        mpi_Type_free(&used);
    return error;
}

int buffer_pack(void *packed, const void *from, mpi_count count, mpi_type type, mpi_comm comm)
{
    return move(true, (void *)from, packed, count, type, comm);
}

int buffer_unpack(void *to, const void *packed, mpi_count count, mpi_type type, mpi_comm comm)
{
    return move(false, to, (void *)packed, count, type, comm);
}

int buffer_transfer(void *to, const void *from, mpi_count count, mpi_type type, mpi_comm comm)
{
    enum { PIECE = 256 << 10 };
    const mpi_count size = block_bytes(1, type), extent = extent_of(type);
    if (size == 0 || (size == extent && type_is_predefined(type)))
        return buffer_pack(to, from, count, type, comm);

    const mpi_count most = size < PIECE ? PIECE / size : 1;
    void *const packed = scratch_take((size_t)((count < most ? count : most) * size));
    int error = packed ? MPI_SUCCESS : comm_raise(comm, MPI_ERR_NO_MEM);
    for (mpi_count done = 0; done < count && error == MPI_SUCCESS; done += most) {
        const mpi_count items = count - done < most ? count - done : most;
        error = buffer_pack(packed, displaced(from, done * extent), items, type, comm);
        if (error == MPI_SUCCESS)
            error = buffer_unpack(displaced(to, done * extent), packed, items, type, comm);
    }
    scratch_give_back(packed);
    return error;
}

bool buffer_allocate(struct buffer_copy *copy, mpi_count count, mpi_type type)
{
    struct buffer_span span;
    const bool fits = buffer_span(count, type, &span) && span.length < SIZE_MAX - SCRATCH_ALIGNMENT;
    /* The address is aligned, as the program's own was, wherever the data begins. */
    const size_t lead = (size_t)span.first % SCRATCH_ALIGNMENT;
    *copy = (struct buffer_copy){.memory = fits ? scratch_take(lead + span.length) : NULL};
    copy->address = displaced(copy->memory, (mpi_count)lead - span.first);
    return copy->memory;
}

int buffer_copy(struct buffer_copy *copy, const void *from, mpi_count count, mpi_type type,
                mpi_comm comm)
{
    if (!buffer_allocate(copy, count, type))
        return comm_raise(comm, MPI_ERR_NO_MEM);
    return buffer_transfer(copy->address, from, count, type, comm);
}
