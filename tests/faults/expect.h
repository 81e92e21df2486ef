/* The verdict of an MPI reproducer. */
#pragma once

#include <mpi.h>
#include <stdio.h>

static int failures;

static inline int expect(const char *what, long long got, long long wanted)
{
    if (got != wanted && ++failures <= 40) {
        printf("FAIL %s: got %lld, wanted %lld\n", what, got, wanted);
        fflush(stdout);
    }
    return got == wanted;
}

static inline int start(int *argc, char ***argv)
{
    int rank;
    MPI_Init(argc, argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

/* The exit status of every rank. */
static inline int finish(void)
{
    int rank, all;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(&failures, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0 && all == 0)
        puts("PASS");
    MPI_Finalize();
    return all != 0;
}

static inline MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

static inline MPI_Datatype vector_of(int count, int length, int stride, MPI_Datatype item)
{
    MPI_Datatype type;
    MPI_Type_vector(count, length, stride, item, &type);
    return committed(type);
}

/* It takes the type over. */
static inline MPI_Datatype resized(MPI_Datatype type, MPI_Aint extent)
{
    MPI_Datatype sized;
    MPI_Type_create_resized(type, 0, extent, &sized);
    MPI_Type_free(&type);
    return committed(sized);
}

static inline MPI_Datatype struct_of(MPI_Datatype first, MPI_Datatype second, MPI_Aint second_at)
{
    MPI_Datatype type;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, second_at},
                           (MPI_Datatype[]){first, second}, &type);
    return committed(type);
}

static inline MPI_File scratch_file(MPI_Comm comm, const char *name)
{
    MPI_File file;
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
    MPI_File_open(comm, name, MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    return file;
}

/* Make every rank's writes visible to all. */
static inline void settle(MPI_File file)
{
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
}
