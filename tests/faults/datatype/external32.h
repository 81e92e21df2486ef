#pragma once

#include "expect.h"

#include <string.h>

enum { MOST_BYTES = 128 };

/* `count` items at `values` must pack to `hex`, and that must unpack to what packs the same in
 * MPI's native form, which leaves padding out. */
static inline void expect_external32(const char *what, const void *values, int count,
                                     MPI_Datatype type, const char *hex)
{
    _Alignas(16) unsigned char wanted[MOST_BYTES] = {0}, packed[MOST_BYTES] = {0};
    _Alignas(16) unsigned char unpacked[MOST_BYTES] = {0}, again[MOST_BYTES] = {0};
    MPI_Aint length = 0, position = 0, room = 0;
    for (; *hex; hex += 2) {
        hex += *hex == ' ';
        sscanf(hex, "%2hhx", &wanted[length++]);
    }
    MPI_Pack_external_size("external32", count, type, &room);
    expect(what, room >= length && room <= 2 * length, 1);
    MPI_Pack_external("external32", values, count, type, packed, MOST_BYTES, &position);
    expect(what, position, length);
    for (int i = 0; i < length && expect(what, packed[i], wanted[i]); i++)
        ;

    position = 0;
    MPI_Unpack_external("external32", wanted, MOST_BYTES, &position, unpacked, count, type);
    expect(what, position, length);
    if (type == MPI_LONG_DOUBLE || type == MPI_C_LONG_DOUBLE_COMPLEX) {
        for (int i = 0; i < length / 16; i++)
            expect(what, ((long double *)unpacked)[i] == ((const long double *)values)[i], 1);
        return;
    }
    int native = 0, native_again = 0;
    MPI_Pack(values, count, type, packed, MOST_BYTES, &native, MPI_COMM_SELF);
    MPI_Pack(unpacked, count, type, again, MOST_BYTES, &native_again, MPI_COMM_SELF);
    for (int i = 0; i < native && expect(what, again[i], packed[i]); i++)
        ;
}
