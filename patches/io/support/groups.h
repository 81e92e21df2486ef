/* ompio sieves each array of pieces as one block. A fix may hand it the array in several groups. */
#pragma once

#include "shim/libraries/abi/ompio.h"

/* Whether pieces[at] begins a group. */
typedef bool group_test(const struct ompio_piece *pieces, int count, int at);

static inline off_t end_of(const struct ompio_piece *piece)
{
    return piece->offset + (off_t)piece->length;
}

static inline int group_end(const struct ompio_piece *pieces, int count, int first,
                            group_test *begins)
{
    int end = first + 1;
    while (end < count && !begins(pieces, count, end))
        end++;
    return end;
}

static inline bool has_several_groups(const struct ompio_state *state, group_test *begins)
{
    return state && state->pieces &&
           group_end(state->pieces, state->piece_count, 0, begins) < state->piece_count;
}

static inline ssize_t transfer_in_groups(struct ompio_file *file, ompio_transfer *transfer,
                                         group_test *begins)
{
    struct ompio_state *const state = ompio_state_of(file);
    struct ompio_piece *const pieces = state->pieces;
    const int count = state->piece_count;
    ssize_t total = 0;
    for (int done = 0; done < count && total >= 0; done += state->piece_count) {
        state->pieces = pieces + done;
        state->piece_count = group_end(pieces, count, done, begins) - done;
        const ssize_t bytes = transfer(file);
        total = bytes < 0 ? bytes : total + bytes;
    }
    state->pieces = pieces;
    state->piece_count = count;
    return total;
}
