/* A window of any kind around a buffer, and the epochs in which the ranks access it. */
#pragma once

#include "deep/support/buffer.h"
#include "deep/support/team.h"

enum window_kind { WINDOW_CREATED, WINDOW_ALLOCATED, WINDOW_SHARED, WINDOW_DYNAMIC };

/* The last two are passive. */
enum epoch { EPOCH_FENCE, EPOCH_POST_START, EPOCH_LOCK, EPOCH_LOCK_ALL };

struct window {
    const struct team *team;
    struct buffer *buffer; /* of the same layout on every rank */
    int target;
    bool has_all_as_origins; /* all ranks have one target; otherwise each is that of one */
    int origin;
    enum epoch epoch;

    MPI_Win handle;
    enum window_kind kind;
    MPI_Aint displacement; /* of the target's buffer */
};

/* Takes the first group of fields, and sets the others. Collective. */
void window_open(struct window *window);
void window_close(struct window *window);

/* Around a rank's loads and stores in its own part. */
void window_own_begin(const struct window *window);
void window_own_end(const struct window *window);

/* Collective. After the end, every access is complete at its origin and its target. */
void window_epoch_begin(const struct window *window);
void window_epoch_end(const struct window *window);
