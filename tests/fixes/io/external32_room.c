/* A struct is packed into, and unpacked from, a buffer that is one byte too short. */
#include "../../faults/expect.h"

#include <string.h>

int main(int argc, char **argv)
{
    int record[2] = {1, 2}, class;
    char packed[8];
    MPI_Aint position = 0;
    start(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Datatype type = struct_of(MPI_INT, MPI_UNSIGNED, sizeof(int));
    memset(packed, 'x', sizeof packed);
    MPI_Error_class(MPI_Pack_external("external32", record, 1, type, packed, 7, &position), &class);
    expect("the error of packing", class, MPI_ERR_TRUNCATE);
    expect("the byte past the end", packed[7], 'x');
    MPI_Error_class(MPI_Unpack_external("external32", packed, 7, &position, record, 1, type),
                    &class);
    expect("the error of unpacking", class, MPI_ERR_TRUNCATE);
    expect("the member past the end", record[1], 2);
    expect("the position", position, 0);
    MPI_Type_free(&type);
    return finish();
}
