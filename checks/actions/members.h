/* The processes of a group, as ranks of MPI_COMM_WORLD. */
#pragma once

#include "calls/mpi.h"

struct members {
    int count;
    bool is_known;
    int first, stride; /* unless there is a table */
    int *table;
    uint64_t hash; /* the same in every process, also where the members are not known */
};

/* Frees the group. The table is the caller's to free. */
struct members members_of(mpi_group group);

/* -1 if that is not known. */
int member_at(const struct members *members, int rank);

/* Ranks as text, such as "0-3,8,16-32:4". */
struct rank_list {
    bool is_spoilt; /* by a rank that is not known, or by a lack of room */
    size_t length;
    char text[2000];
};

void rank_list_add(struct rank_list *list, int rank);
void rank_list_add_all(struct rank_list *list, const struct members *members);
