/* Each rank has some columns of a matrix, and names them by a vector that is resized to one cell.
 * They are gathered and scattered in each form, within a group and between two groups.
 * Right: the whole matrix has each rank's columns, in the order of the ranks.
 *
 * fix: gather-columns
 * ranks: 11
 * bare rank: 10
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.0.2 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "collective.h"

enum { ROWS = 3, OWN = 2, MOST_RANKS = 16 };
enum call { GATHER, GATHERV, ALLGATHER, ALLGATHERV, SCATTER, SCATTERV, CALLS };
static const char *const names[] = {"Gather",     "Gatherv", "Allgather",
                                    "Allgatherv", "Scatter", "Scatterv"};

static int cell(int rank, int row, int column)
{
    return 1 + rank * 100 + row * 10 + column;
}

/* `peers` ranks have a part of the whole that this rank may hold. */
static void check(enum call call, enum form form, MPI_Comm comm, int root, int peers)
{
    int rank, is_inter, counts[MOST_RANKS], starts[MOST_RANKS];
    int part[ROWS * OWN], whole[ROWS * OWN * MOST_RANKS];
    const int width = OWN * peers, scatters = call >= SCATTER;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_test_inter(comm, &is_inter);
    for (int i = 0; i < ROWS * OWN; i++)
        part[i] = scatters ? 0 : cell(rank, i / OWN, i % OWN);
    for (int i = 0; i < ROWS * width; i++)
        whole[i] = scatters ? cell(i % width / OWN, i / width, i % OWN) : 0;
    for (int i = 0; i < peers; i++)
        counts[i] = OWN, starts[i] = OWN * i;

    MPI_Datatype narrow = resized(vector_of(ROWS, 1, OWN, MPI_INT), sizeof(int));
    MPI_Datatype wide = resized(vector_of(ROWS, 1, width, MPI_INT), sizeof(int));
    if (call == GATHER)
        IN_FORM(form, Gather, Igather, part, OWN, narrow, whole, OWN, wide, root, comm);
    else if (call == GATHERV)
        IN_FORM(form, Gatherv, Igatherv, part, OWN, narrow, whole, counts, starts, wide, root,
                comm);
    else if (call == ALLGATHER)
        IN_FORM(form, Allgather, Iallgather, part, OWN, narrow, whole, OWN, wide, comm);
    else if (call == ALLGATHERV)
        IN_FORM(form, Allgatherv, Iallgatherv, part, OWN, narrow, whole, counts, starts, wide,
                comm);
    else if (call == SCATTER)
        IN_FORM(form, Scatter, Iscatter, whole, OWN, wide, part, OWN, narrow, root, comm);
    else
        IN_FORM(form, Scatterv, Iscatterv, whole, counts, starts, wide, part, OWN, narrow, root,
                comm);
    MPI_Type_free(&narrow);
    MPI_Type_free(&wide);

    const int has_whole = call == ALLGATHER || call == ALLGATHERV ||
                          (!scatters && root == (is_inter ? MPI_ROOT : rank));
    int wrong = 0;
    for (int i = 0; has_whole && i < ROWS * width; i++)
        wrong += whole[i] != cell(i % width / OWN, i / width, i % OWN);
    for (int i = 0; scatters && root >= 0 && i < ROWS * OWN; i++)
        wrong += part[i] != cell(rank, i / OWN, i % OWN);
    compare(wrong, 0, "wrong cells in the %s MPI_%s with the root %d%s", form_names[form],
            names[call], root, is_inter ? ", between groups" : "");
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm inter = even_and_odd();
    int peers;
    MPI_Comm_remote_size(inter, &peers);
    for (int form = 0; form < FORMS; form++)
        for (int call = 0; call < CALLS; call++)
            for (int root = 0; root < 2; root++) {
                const int is_roots_side = world_rank % 2 == root;
                check(call, form, MPI_COMM_WORLD, root, world_size);
                check(call, form, inter,
                      !is_roots_side       ? 0
                      : world_rank == root ? MPI_ROOT
                                           : MPI_PROC_NULL,
                      peers);
            }
    MPI_Comm_free(&inter);
    return finish();
}
