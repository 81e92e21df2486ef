/* One message from each rank to another: its peers, its buffers and its status. */
#pragma once

#include "deep/support/buffer.h"
#include "deep/support/team.h"

struct route {
    const struct team *team;
    int destination, source; /* or MPI_PROC_NULL */
    int tag;
    int asked_source, asked_tag; /* what the receive gives, which may be wildcards */
    const struct motif *motif;
    int amount, room; /* of the message, and of the receive buffer */
};

/* With `is_exact`, it has no wildcard and no room to spare. */
struct route route_draw(const struct motif *motif, bool is_exact);

struct message {
    struct buffer *send, *receive; /* which may be the same */
};

struct message message_draw(const struct route *route);
void message_fill(const struct route *route, const struct message *message, uint64_t key);

/* Of a receive or a probe. */
void message_check_status(const struct route *route, const struct message *message,
                          const MPI_Status *status);

/* That a status counts so many motifs, by MPI_Get_count and MPI_Get_elements. */
void status_check_amount(const MPI_Status *status, const struct type *type, long amount);
