/* A rank that waits long for a collective asks another where that one is. The messages go over a
 * duplicate of MPI_COMM_WORLD, and are answered only by a rank that waits for a collective too. */
#pragma once

#include "checks/actions/roster.h"

/* Where a rank waits. */
struct whereabouts {
    uint64_t question; /* the asker's number for its own wait; 0 for no answer */
    uint64_t comm_id;
    bool is_answer;
    bool holds_asker;    /* that communicator does */
    bool is_last_chance; /* no other thread of the rank can join the asker */
    int rank;
    char call[32];
    struct roster_name comm;
};

/* Both are collective over MPI_COMM_WORLD. */
void inquiry_open(void);
void inquiry_close(void);

void inquiry_ask(int world_rank, uint64_t question);

/* Answer all questions that have come. Returns the last answer that has come to `question`. */
struct whereabouts inquiry_serve(const struct symbol *symbol, const struct roster *roster,
                                 uint64_t question);
