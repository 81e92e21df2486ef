/* Collectives with MPI_BOTTOM as both buffers, in each form. The datatypes hold the addresses of
 * two separate arrays, so no call is in place. Right: the data arrives as with plain buffers.
 *
 * fix: nbc-bottom
 * ranks: 2
 * fails by: wrong-result crash error
 * fails on: openmpi-4.1.1
 * also fails on: openmpi-3.1 openmpi-4.0.1 openmpi-4.1.2
 * also healthy on: debian-openmpi
 */
#include "collective.h"

enum { RANKS = 2 };

static int out[RANKS], in[RANKS];

static MPI_Datatype int_at(int *place)
{
    MPI_Aint address;
    MPI_Datatype type;
    MPI_Get_address(place, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &type);
    return committed(type);
}

static void judge(const char *call, int form, int first, int second)
{
    compare(in[0], first, "%s %s, first", form_names[form], call);
    compare(in[1], second, "%s %s, second", form_names[form], call);
    in[0] = in[1] = 0;
}

static void check(int form, MPI_Datatype from, MPI_Datatype to)
{
    static const int ones[] = {1, 1}, places[] = {0, 1}, offsets[] = {0, sizeof(int)};
    MPI_Datatype froms[] = {from, from}, tos[] = {to, to};
    void *const bottom = MPI_BOTTOM;
    MPI_Comm world = MPI_COMM_WORLD;
    const int me = world_rank;
    IN_FORM(form, Gather, Igather, bottom, 1, from, bottom, 1, to, 0, world);
    judge("gather", form, me ? 0 : 10, me ? 0 : 20);
    IN_FORM(form, Gatherv, Igatherv, bottom, 1, from, bottom, ones, places, to, 0, world);
    judge("gatherv", form, me ? 0 : 10, me ? 0 : 20);
    IN_FORM(form, Scatter, Iscatter, bottom, 1, from, bottom, 1, to, 0, world);
    judge("scatter", form, 10 + me, 0);
    IN_FORM(form, Scatterv, Iscatterv, bottom, ones, places, from, bottom, 1, to, 0, world);
    judge("scatterv", form, 10 + me, 0);
    IN_FORM(form, Allgather, Iallgather, bottom, 1, from, bottom, 1, to, world);
    judge("allgather", form, 10, 20);
    IN_FORM(form, Allgatherv, Iallgatherv, bottom, 1, from, bottom, ones, places, to, world);
    judge("allgatherv", form, 10, 20);
    IN_FORM(form, Alltoall, Ialltoall, bottom, 1, from, bottom, 1, to, world);
    judge("alltoall", form, 10 + me, 20 + me);
    IN_FORM(form, Alltoallv, Ialltoallv, bottom, ones, places, from, bottom, ones, places, to,
            world);
    judge("alltoallv", form, 10 + me, 20 + me);
    IN_FORM(form, Alltoallw, Ialltoallw, bottom, ones, offsets, froms, bottom, ones, offsets, tos,
            world);
    judge("alltoallw", form, 10 + me, 20 + me);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype from = int_at(out), to = int_at(in);
    for (int i = 0; i < RANKS; i++)
        out[i] = 10 * (world_rank + 1) + i;
    for (int form = NONBLOCKING; form < FORMS; form++)
        check(form, from, to);
    MPI_Type_free(&from);
    MPI_Type_free(&to);
    return finish();
}
