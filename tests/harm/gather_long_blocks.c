/* Long MPI_Allgatherv calls that are right without any fix: a padded pair beside a vector of the
 * same layout in a persistent request, items without gaps, and items whose halves lie a terabyte
 * apart.
 *
 * drives: allgatherv-ring-pieces
 * ranks: 3
 * runs on: debian-mpich abi-mpich-5.0.2
 */
#include "collective.h"

enum { RANKS = 3, MOST = 30000, ALL = 40001 };
static const int counts[RANKS] = {MOST, 1, ALL - MOST - 1}, starts[RANKS] = {ALL - MOST, 0, 1};

static struct pair {
    double value;
    int index, gap;
} pairs[ALL];

static void pairs_beside_derived(void)
{
    MPI_Datatype own = vector_of(1, 1, 1, MPI_DOUBLE_INT);
    MPI_Request request;
    MPI_Allgatherv_init(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, pairs, counts, starts,
                        world_rank ? own : MPI_DOUBLE_INT, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < ALL; i++) {
            const int is_own =
                i >= starts[world_rank] && i < starts[world_rank] + counts[world_rank];
            pairs[i] = (struct pair){is_own ? i : -1, is_own ? round : -1, world_rank};
        }
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int i = 0; i < ALL; i++)
            compare(pairs[i].value == i && pairs[i].index == round && pairs[i].gap == world_rank, 1,
                    "pair %d of round %d", i, round);
    }
    MPI_Request_free(&request);
    MPI_Type_free(&own);
}

/* Items of three ints, without gaps, in reverse order of the ranks. */
static void triples(int form)
{
    static int sent[3 * MOST], got[3 * ALL];
    MPI_Datatype triple = vector_of(1, 3, 3, MPI_INT);
    for (int i = 0; i < 3 * counts[world_rank]; i++)
        sent[i] = form + 3 * starts[world_rank] + i;
    IN_FORM(form, Allgatherv, Iallgatherv, sent, counts[world_rank], triple, got, counts, starts,
            triple, MPI_COMM_WORLD);
    for (int i = 0; i < 3 * ALL; i++)
        compare(got[i], form + i, "int %d of the triples", i);
    MPI_Type_free(&triple);
}

/* Each item has one half in static memory and one on the stack. */
static void far_apart(void)
{
    static int low[ALL];
    int high[ALL];
    MPI_Request request;
    MPI_Datatype both =
        resized(struct_of(MPI_INT, MPI_INT, (char *)high - (char *)low), sizeof(int));
    for (int i = 0; i < ALL; i++)
        high[i] =
            -(low[i] =
                  i < starts[world_rank] ? -1 : i + (i >= starts[world_rank] + counts[world_rank]));
    MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, low, counts, starts, both, MPI_COMM_WORLD,
                    &request);
    MPI_Type_free(&both);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < ALL; i++)
        compare(low[i] == i && high[i] == -i, 1, "far item %d", i);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    pairs_beside_derived();
    for (int form = 0; form < FORMS; form++)
        triples(form);
    far_apart();
    return finish();
}
