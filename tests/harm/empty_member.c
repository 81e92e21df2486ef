/* For the diagnostic mode: a struct type with an empty member, which adds nothing to the type map;
 * a type of size 0; and a collective within a communicator's delete callback.
 *
 * ranks: 1
 * runs on: debian-mpich debian-openmpi
 */
#include "expect.h"

static int on_delete(MPI_Comm comm, int key, void *value, void *state)
{
    (void)key, (void)value, (void)state;
    return MPI_Barrier(comm);
}

int main(int argc, char **argv)
{
    int data[8] = {0, 0, 0, 0, 7}, key;
    MPI_Comm comm;
    start(&argc, &argv);
    MPI_Datatype empty = vector_of(0, 1, 1, MPI_INT), type = struct_of(empty, MPI_INT, 16);
    MPI_Sendrecv(data, 1, type, 0, 0, data, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    expect("the int", data[0], 7);
    MPI_Sendrecv(data, 1, empty, 0, 0, data, 1, empty, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    MPI_Type_free(&empty);

    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
    for (int round = 0; round < 3; round++) {
        MPI_Comm_dup(MPI_COMM_SELF, &comm);
        MPI_Comm_set_attr(comm, key, NULL);
        MPI_Barrier(comm);
        MPI_Comm_free(&comm);
    }
    return finish();
}
