/* Sums by a user's operation, of a datatype whose data lies far above or below its address. */
#pragma once

#include "collective.h"

/* An element is the first of two ints, FAR ints from where its buffer begins. */
enum { FAR = 1 << 24, MOST = 20000, GAP = -7, ALL = -1 };

static MPI_Datatype type;
static long offset;
static int *sent, *got, types_made, types_deleted;

static void add(void *in, void *inout, int *count, MPI_Datatype *given)
{
    compare(*given == type, 1, "the operation gets the program's datatype");
    for (long i = 0; i < *count; i++)
        ((int *)inout)[offset + 2 * i] += ((const int *)in)[offset + 2 * i];
}

static int note_deletion(MPI_Datatype deleted, int key, void *value, void *state)
{
    (void)deleted, (void)key, (void)value, (void)state;
    types_deleted++;
    return MPI_SUCCESS;
}

static void make_type(void)
{
    const MPI_Aint bytes = offset * (MPI_Aint)sizeof(int);
    int key;
    MPI_Type_create_hindexed_block(1, 1, &bytes, MPI_INT, &type);
    type = resized(type, 2 * sizeof(int));
    MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, note_deletion, &key, NULL);
    MPI_Type_set_attr(type, key, NULL);
    MPI_Type_free_keyval(&key);
    types_made++;
}

static void sum(enum form form, MPI_Comm comm, int root, int count, int in_place)
{
    int rank, size;
    MPI_Op op;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    MPI_Op_create(add, 1, &op);
    const int receives = root == ALL || root == rank;
    for (long i = 0; i < count; i++) {
        sent[offset + 2 * i] = (int)i + rank;
        got[offset + 2 * i] = in_place ? (int)i + rank : 0;
        got[offset + 2 * i + 1] = GAP;
    }
    const void *from = in_place && receives ? MPI_IN_PLACE : sent;
    if (root == ALL)
        IN_FORM(form, Allreduce, Iallreduce, from, got, count, type, op, comm);
    else
        IN_FORM(form, Reduce, Ireduce, from, receives ? got : NULL, count, type, op, root, comm);
    for (long i = 0; receives && i < count; i++) {
        compare(got[offset + 2 * i], size * i + size * (size - 1) / 2, "%s, %d ranks, root %d",
                form_names[form], size, root);
        compare(got[offset + 2 * i + 1], GAP, "a gap");
    }
    MPI_Op_free(&op);
}

static void sum_every_way(MPI_Comm comm)
{
    for (enum form form = BLOCKING; form < FORMS; form++)
        for (int root = ALL; root <= 1; root++)
            for (int in_place = 0; in_place <= 1; in_place++) {
                sum(form, comm, root, 5, in_place);
                sum(form, comm, root, MOST, in_place);
            }
}

static int *make_buffers(void)
{
    int *const memory = calloc(4 * FAR + 4 * MOST, sizeof *memory);
    sent = memory + FAR;
    got = sent + 2 * FAR + 2 * MOST;
    return memory;
}
