/* For the reproducers of datatypes in file I/O. MPI_Unpack tells where a type's bytes belong. */
#pragma once

#include "collective.h"

#include <string.h>

enum { ROOM = 1 << 14, ITEMS = 2 };

static inline void compare_bytes(const char *got, const char *wanted, const char *what, int number)
{
    for (int i = 0; i < ROOM && failures < 5; i++)
        compare(got[i], wanted[i], "type %d %s, byte %d", number, what, i);
}

/* Two items of a type go through a file, with the type in the view and then in the buffer. It takes
 * the type over. */
static inline void check_in_file(MPI_Datatype type, int number)
{
    static char packed[ROOM], spread[ROOM], got[ROOM];
    int size, position = 0;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &size);
    size *= ITEMS;
    memset(spread, 0, ROOM);
    for (int i = 0; i < ROOM; i++)
        packed[i] = (char)(i < size ? 1 + i % 100 : 0);
    MPI_Unpack(packed, size, &position, spread, ITEMS, type, MPI_COMM_SELF);

    MPI_File file = scratch_file(MPI_COMM_SELF, "typed.tmp");
    MPI_File_set_size(file, 0); /* a run that crashed has left its file */
    MPI_File_set_size(file, ROOM);
    MPI_File_set_view(file, 0, MPI_BYTE, type, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, packed, size, MPI_BYTE, MPI_STATUS_IGNORE);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, got, ROOM, MPI_BYTE, MPI_STATUS_IGNORE);
    compare_bytes(got, spread, "as a view", number);

    MPI_File_write_at(file, ROOM, spread, ITEMS, type, MPI_STATUS_IGNORE);
    memset(got, 0, ROOM);
    MPI_File_read_at(file, ROOM, got, size, MPI_BYTE, MPI_STATUS_IGNORE);
    compare_bytes(got, packed, "written from memory", number);
    memset(got, 0, ROOM);
    MPI_File_read_at_all(file, ROOM, got, ITEMS, type, MPI_STATUS_IGNORE);
    compare_bytes(got, spread, "read into memory", number);
    MPI_File_close(&file);
    MPI_Type_free(&type);
}
