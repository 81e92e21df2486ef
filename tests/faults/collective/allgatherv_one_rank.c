/* MPI_Allgatherv of one int at displacement 2, on a communicator of one rank, in each form and for
 * a type whose extent is not its size. Right: it arrives there, and nothing else changes.
 * Only rank 0 makes the calls.
 *
 * fix: allgatherv-one-rank
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.1.1
 * also fails on: mpich-4.0.3
 * also healthy on: mpich-3.4.3 debian-openmpi
 */
#include "collective.h"

enum { ROOM = 8, VALUE = 42, DISPLACEMENT = 2, STRIDE = 3 };

static void judge(int *got, const char *form)
{
    for (int i = 0; i < ROOM; i++) {
        compare(got[i], i == DISPLACEMENT * STRIDE ? VALUE : 0, "%s, element %d", form, i);
        got[i] = 0;
    }
}

static void check(MPI_Datatype strided)
{
    const int value = VALUE, count = 1, displacement = DISPLACEMENT;
    int got[ROOM] = {0};
    for (int form = 0; form < FORMS; form++) {
        IN_FORM(form, Allgatherv, Iallgatherv, &value, 1, MPI_INT, got, &count, &displacement,
                strided, MPI_COMM_SELF);
        judge(got, form_names[form]);
    }
#if MPI_VERSION >= 4
    MPI_Allgatherv_c(&value, 1, MPI_INT, got, &(MPI_Count){1}, &(MPI_Aint){DISPLACEMENT}, strided,
                     MPI_COMM_SELF);
    judge(got, "large counts");
#endif
}

int main(int argc, char **argv)
{
    MPI_Datatype strided;
    begin(&argc, &argv);
    MPI_Type_create_resized(MPI_INT, 0, STRIDE * sizeof(int), &strided);
    MPI_Type_commit(&strided);
    if (world_rank == 0)
        check(strided);
    MPI_Type_free(&strided);
    return finish();
}
