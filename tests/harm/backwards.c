/* Strides and seeks that go backwards and are right without any fix: bytes two apart, bytes whose
 * own extent is -1, a single block, and the end of a file that stops before a view with holes.
 *
 * spares: vector-byte-back file-seek-before-view
 * ranks: 1
 * runs on: debian-openmpi debian-mpich
 */
#include "collective.h"

#include <string.h>

/* It takes the type over. */
static void check_bytes(MPI_Datatype type, const char *wanted)
{
    static const char letters[] = "abcdefghi";
    char got[sizeof letters] = "";
    MPI_Sendrecv(&letters[4], 1, type, 0, 0, got, sizeof got, MPI_CHAR, 0, 0, MPI_COMM_SELF,
                 MPI_STATUS_IGNORE);
    compare(strcmp(got, wanted) == 0, 1, "\"%s\" for \"%s\"", got, wanted);
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype back = resized(vector_of(1, 1, 1, MPI_CHAR), -1), type;
    check_bytes(vector_of(3, 1, -2, MPI_CHAR), "eca");
    check_bytes(vector_of(1, 3, -1, MPI_CHAR), "efg");
    check_bytes(vector_of(3, 1, 1, back), "edc");
    MPI_Type_create_hvector(3, 1, -1, back, &type);
    check_bytes(committed(type), "edc");
    MPI_Type_free(&back);

    MPI_File file = scratch_file(MPI_COMM_SELF, "backwards.tmp");
    MPI_Offset position = -1;
    type = vector_of(2, 1, 2, MPI_INT);
    MPI_File_set_view(file, 64, MPI_INT, type, "native", MPI_INFO_NULL);
    MPI_File_seek(file, 0, MPI_SEEK_END);
    MPI_File_get_position(file, &position);
    compare(position, 0, "the end of an empty view");
    MPI_File_set_size(file, 80);
    MPI_File_set_view(file, 64, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    MPI_File_seek(file, -1, MPI_SEEK_END);
    MPI_File_get_position(file, &position);
    compare(position, 3, "the last int");
    MPI_Type_free(&type);
    MPI_File_close(&file);
    return finish();
}
