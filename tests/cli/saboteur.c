/* A preload that spoils eight calls, each in its own way, for the deep selftest to notice. */
#include <mpi.h>
#include <signal.h>
#include <stddef.h>

int MPI_Scan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    const int result = PMPI_Scan(in, out, count, type, op, comm);
    *(char *)out ^= 1;
    return result;
}

int MPI_Exscan(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm)
{
    const int result = PMPI_Exscan(in, out, count, type, op, comm);
    if (in != MPI_IN_PLACE)
        *(char *)in ^= 1;
    return result;
}

int MPI_Reduce_local(const void *in, void *out, int count, MPI_Datatype type, MPI_Op op)
{
    ((char *)out)[-1] ^= 1;
    return PMPI_Reduce_local(in, out, count, type, op);
}

int MPI_Sendrecv_replace(void *data, int count, MPI_Datatype type, int to, int tag, int from,
                         int asked_tag, MPI_Comm comm, MPI_Status *status)
{
    const int result =
        PMPI_Sendrecv_replace(data, count, type, to, tag, from, asked_tag, comm, status);
    status->MPI_TAG++;
    return result;
}

int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void *data, int count,
                      MPI_Datatype type, MPI_Status *status)
{
    return PMPI_File_write_at(file, offset + 1, data, count, type, status);
}

int MPI_Scatter(const void *out, int out_count, MPI_Datatype out_type, void *in, int in_count,
                MPI_Datatype in_type, int root, MPI_Comm comm)
{
    raise(SIGSEGV);
    return PMPI_Scatter(out, out_count, out_type, in, in_count, in_type, root, comm);
}

int MPI_Cart_sub(MPI_Comm comm, const int kept[], MPI_Comm *part)
{
    PMPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, comm, MPI_STATUS_IGNORE);
    return PMPI_Cart_sub(comm, kept, part);
}

int MPI_Dims_create(int nodes, int axes, int sizes[])
{
    return PMPI_Dims_create(nodes, -axes, sizes);
}
