/* Every neighbourhood all-to-all, in every form, on one topology. Each rank sends 100 * rank + b in
 * its block b. Rank 1 is not judged, so it may lack the preload. */
#pragma once

#include "collective.h"

enum { MOST_BLOCKS = 8, ROOM = 4 * MOST_BLOCKS, UNTOUCHED = -1 };
enum variant { PLAIN, WITH_V, WITH_W, VARIANTS };

struct blocks {
    int values[ROOM];
};

/* The w form receives every other block through a type that shifts it by one int. */
static inline int place_of(enum variant variant, int block)
{
    return variant == PLAIN ? block : 3 * (MOST_BLOCKS - block) + (variant == WITH_W && block % 2);
}

static inline struct blocks exchange(MPI_Comm comm, int blocks, enum variant variant,
                                     enum form form)
{
    const MPI_Aint one_int = sizeof(int);
    int sent[MOST_BLOCKS], ones[MOST_BLOCKS], counts[MOST_BLOCKS], from[MOST_BLOCKS],
        to[MOST_BLOCKS];
    MPI_Aint from_bytes[MOST_BLOCKS], to_bytes[MOST_BLOCKS];
    MPI_Datatype shifted, send_types[MOST_BLOCKS], receive_types[MOST_BLOCKS];
    struct blocks got = {{0}};
    MPI_Type_create_hindexed_block(1, 1, &one_int, MPI_INT, &shifted);
    MPI_Type_commit(&shifted);
    for (int i = 0; i < ROOM; i++)
        got.values[i] = UNTOUCHED;
    for (int b = 0; b < MOST_BLOCKS; b++) {
        sent[b] = 100 * world_rank + b;
        ones[b] = 1;
        counts[b] = b < blocks;
        from[b] = b;
        to[b] = place_of(WITH_V, b);
        from_bytes[b] = from[b] * one_int;
        to_bytes[b] = to[b] * one_int;
        send_types[b] = MPI_INT;
        receive_types[b] = b % 2 ? shifted : MPI_INT;
    }
    if (variant == PLAIN)
        IN_FORM(form, Neighbor_alltoall, Ineighbor_alltoall, sent, 1, MPI_INT, &got, 1, MPI_INT,
                comm);
    else if (variant == WITH_V)
        IN_FORM(form, Neighbor_alltoallv, Ineighbor_alltoallv, sent, ones, from, MPI_INT, &got,
                counts, to, MPI_INT, comm);
    else
        IN_FORM(form, Neighbor_alltoallw, Ineighbor_alltoallw, sent, ones, from_bytes, send_types,
                &got, counts, to_bytes, receive_types, comm);
    MPI_Type_free(&shifted);
    return got;
}

/* Frees the communicator. */
static inline void check_neighbors(const char *name, MPI_Comm comm, int blocks, const int *wanted)
{
    static const char *const suffixes[] = {"", "v", "w"};
    for (int variant = 0; variant < VARIANTS; variant++)
        for (int form = 0; form < FORMS; form++) {
            const struct blocks got = exchange(comm, blocks, variant, form);
            for (int b = 0; world_rank != 1 && b < blocks; b++)
                compare(got.values[place_of(variant, b)], wanted[b],
                        "%s, %s all-to-all%s, block %d", name, form_names[form], suffixes[variant],
                        b);
        }
    MPI_Comm_free(&comm);
}
