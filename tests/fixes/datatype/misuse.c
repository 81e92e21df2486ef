/* misuse CASE: a wrong use of the convertor, or right ones that look like it. */
#include "convertor.h"

#include <stdio.h>
#include <string.h>

enum { COUNT = 10 };

static int sent[2 * COUNT], received[4 * COUNT];

static void too_long(void)
{
    struct convertor *convertor = convertor_to_receive(received, COUNT, MPI_INT);
    convertor_unpack(convertor, sent, 24);
    convertor_unpack(convertor, sent, 24);
}

static void after_the_end(void)
{
    struct convertor *convertor = convertor_to_receive(received, COUNT, MPI_INT);
    convertor_unpack(convertor, sent, COUNT * sizeof(int));
    convertor_unpack(convertor, sent, 1);
}

static void sending(void)
{
    struct convertor *convertor = opal_convertor_create(opal_local_arch, 0);
    opal_convertor_prepare_for_send(convertor, MPI_INT, COUNT, received);
    convertor_unpack(convertor, sent, sizeof(int));
}

static void unprepared(void)
{
    struct convertor *convertor = opal_convertor_create(opal_local_arch, 0);
    convertor->flags |= CONVERTOR_COMPLETED; /* as when it is constructed, or cleaned up */
    convertor_unpack(convertor, sent, sizeof(int));
}

static void truncated(void)
{
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Sendrecv(sent, 2 * COUNT, MPI_INT, 0, 0, received, COUNT, MPI_INT, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
}

/* Calls in which the library unpacks for itself, with sizes that leave a remainder. */
static void correct(void)
{
    static char packed[1000];
    MPI_Datatype strided, padded;
    MPI_Aint position = 0;
    MPI_Win window;
    int rank;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_vector(3, 1, 2, MPI_INT, &strided);
    MPI_Type_commit(&strided);
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &padded);
    MPI_Type_commit(&padded);
    for (int count = 0; count <= 3; count++) {
        MPI_Bcast(received, count, strided, 0, MPI_COMM_WORLD);
        MPI_Bcast(received, count, MPI_CHAR, 0, MPI_COMM_WORLD);
        MPI_Reduce(sent, received, count, MPI_DOUBLE_INT, MPI_MAXLOC, 0, MPI_COMM_WORLD);
        MPI_Allgather(sent, 3 * count, MPI_INT, received, count, strided, MPI_COMM_WORLD);
        MPI_Allgather(sent, count, padded, received, count, MPI_INT, MPI_COMM_WORLD);
        MPI_Sendrecv(sent, count, MPI_INT, !rank, 0, received, 2, strided, !rank, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
    MPI_Unpack_external("external32", packed, sizeof packed, &position, received, 3, MPI_LONG);

    MPI_Win_create(received, sizeof received, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Put(sent, 3, MPI_CHAR, !rank, 0, 3, MPI_CHAR, window);
    MPI_Put(sent, 3, MPI_INT, !rank, 8, 1, strided, window);
    MPI_Accumulate(sent, 3, MPI_INT, !rank, 40, 1, strided, MPI_REPLACE, window);
    MPI_Get_accumulate(sent, 3, MPI_INT, sent + 4, 1, strided, !rank, 80, 1, strided, MPI_SUM,
                       window);
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"too-long", too_long},   {"after-the-end", after_the_end},
                 {"sending", sending},     {"unprepared", unprepared},
                 {"truncated", truncated}, {"correct", correct}};

    MPI_Init(&argc, &argv);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (argc == 2 && strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            puts("PASS");
        }
    }
    MPI_Finalize();
    return 0;
}
