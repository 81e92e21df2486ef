/* MPI_Alltoallw of one int on a communicator of one rank, in each form, from element 1 to element
 * 2. Right: it arrives there, and nothing else changes. Only rank 0 makes the calls.
 *
 * fix: alltoallw-one-rank
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * healthy on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-5.0.11
 */
#include "collective.h"

enum { ROOM = 16, VALUE = 42 };

int main(int argc, char **argv)
{
    const int sent[ROOM] = {[1] = VALUE}, one = 1, from = sizeof(int), to = 2 * sizeof(int);
    begin(&argc, &argv);
    MPI_Datatype type = MPI_INT;
    for (int form = 0; world_rank == 0 && form < FORMS; form++) {
        int got[ROOM] = {0};
        IN_FORM(form, Alltoallw, Ialltoallw, sent, &one, &from, &type, got, &one, &to, &type,
                MPI_COMM_SELF);
        for (int i = 0; i < ROOM; i++)
            compare(got[i], i == 2 ? VALUE : 0, "%s, element %d", form_names[form], i);
    }
    return finish();
}
