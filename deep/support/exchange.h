/* A collective that only moves data, as the blocks that this rank sends and receives. */
#pragma once

#include "deep/support/buffer.h"

/* Blocks with the same label hold the same data. */
struct parcels {
    int count; /* or ABSENT, if the rank has no such buffer */
    uint64_t *labels;
};

enum { ABSENT = -1 };

/* A block to or from MPI_PROC_NULL has this label. */
#define LABEL_OF_NOBODY UINT64_MAX

enum place { PLACE_APART, PLACE_IN_RECEIVED, PLACE_IN_SENT };

struct exchange {
    const struct motif *motif;
    int amount;
    enum layout send_layout, receive_layout;
    struct parcels sent, received;

    /* With MPI_IN_PLACE, which buffer is left. The blocks sent lie in it from `own_block` on. */
    enum place place;
    int own_block;

    void (*call)(const struct buffer *send, const struct buffer *receive, MPI_Request *request);
};

struct parcels parcels_make(int count);

/* The label of a block that is as large as the one that goes the other way. */
uint64_t label_between(int from, int to, bool is_symmetric);

void exchange_run(const struct exchange *exchange);
