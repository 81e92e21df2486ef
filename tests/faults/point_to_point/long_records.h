/* For the reproducers of long messages of structs, on an intercommunicator of two ranks. */
#pragma once

#include "collective.h"

#include <stddef.h>

enum { RECORDS = 5000 };

static struct record {
    int number;
    double value;
} records[RECORDS];

static inline MPI_Datatype record_type(void)
{
    return struct_of(MPI_INT, MPI_DOUBLE, offsetof(struct record, value));
}

static inline MPI_Comm to_the_other_rank(void)
{
    MPI_Comm inter;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - world_rank, 0, &inter);
    return inter;
}

static inline void fill_records(void)
{
    for (int i = 0; i < RECORDS; i++)
        records[i] = (struct record){2 * i + world_rank, 4 * i + world_rank};
}

static inline void check_records(int sender)
{
    for (int i = 0; i < RECORDS; i++) {
        compare(records[i].number, 2 * i + sender, "the number of record %d", i);
        compare((long)records[i].value, 4 * i + sender, "the value of record %d", i);
    }
}
