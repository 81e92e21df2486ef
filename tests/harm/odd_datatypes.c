/* Packing with huge and negative strides, from MPI_BOTTOM and at a position that is not 0. An array
 * of datatypes has room to spare, and what it holds there must stay.
 *
 * drives: external32-struct external32-long external32-long-double external32-scalars pack-bottom
 * drives: type-contents-roomy status-set-elements complex-stride
 * ranks: 1
 * runs on: openmpi-5.0.11
 */
#include "expect.h"

#include <string.h>
#include <wchar.h>

/* Two elements, the second before the first, make a round trip. */
static void through_external32(const void *pair, size_t size, MPI_Datatype element)
{
    _Alignas(16) char packed[128], back[32] = "";
    MPI_Aint written = 3, read = 3;
    MPI_Datatype backwards = vector_of(2, 1, -1, element);
    MPI_Pack_external("external32", (const char *)pair + size, 1, backwards, packed, sizeof packed,
                      &written);
    MPI_Unpack_external("external32", packed, written, &read, back + size, 1, backwards);
    expect("the position", read, written);
    expect("the low bytes",
           memcmp(back, pair, 4) != 0 || memcmp(back + size, (const char *)pair + size, 4) != 0, 0);
    MPI_Type_free(&backwards);
}

int main(int argc, char **argv)
{
    static double far[2] = {1, 2};
    double near[2] = {3, 4}, packed[4];
    int position = 0, integers[3], count;
    MPI_Aint addresses[2];
    MPI_Datatype both, members[2] = {MPI_INT, MPI_INT};
    MPI_Status status;
    start(&argc, &argv);
    through_external32((float[]){1.1F, 2.2F}, sizeof(float), MPI_FLOAT);
    through_external32((long[]){5, -6}, sizeof(long), MPI_LONG);
    through_external32((wchar_t[]){L'a', L'b'}, sizeof(wchar_t), MPI_WCHAR);
    through_external32((long double[]){1.0L / 3, -2.5L}, sizeof(long double), MPI_LONG_DOUBLE);

    MPI_Type_create_hvector(2, 1, ((MPI_Aint)near - (MPI_Aint)far), MPI_C_DOUBLE_COMPLEX, &both);
    MPI_Datatype absolute = struct_of(vector_of(0, 1, 1, MPI_INT), both, (MPI_Aint)far);
    MPI_Pack(MPI_BOTTOM, 1, absolute, packed, sizeof packed, &position, MPI_COMM_SELF);
    expect("the packed numbers",
           (long long)(packed[0] + 10 * packed[1] + 100 * packed[2] + 1000 * packed[3]), 4321);
    MPI_Type_create_hvector(2, 1, 24, MPI_C_DOUBLE_COMPLEX, &both);
    MPI_Type_commit(&both);

    MPI_Type_get_contents(both, 3, 2, 2, integers, addresses, members);
    expect("the spare entry", members[0] == MPI_C_DOUBLE_COMPLEX && members[1] == MPI_INT, 1);
    MPI_Status_set_elements(&status, both, 3);
    MPI_Get_elements(&status, both, &count);
    expect("the elements in the status", count, 3);
    return finish();
}
