/* Memory that a call uses, beside a copy that shows what the memory should hold. */
#pragma once

#include "deep/support/data.h"
#include "deep/support/datatype.h"

enum layout {
    LAYOUT_EVEN,   /* equal blocks, one after the other */
    LAYOUT_VARIED, /* a count and a displacement for each block */
    LAYOUT_TYPED,  /* and a datatype for each */
};

struct buffer_wish {
    const char *name;
    const struct motif *motif;
    int amount; /* with `amounts`, a common divisor of them */
    const int *amounts;
    int blocks; /* of `amounts` */
    enum layout layout;
    bool is_predefined; /* no derived datatype */
    bool is_common;     /* the same datatype on every rank and for every name */
    bool is_relative;   /* no MPI_BOTTOM */
};

struct block {
    const struct type *type;
    int count;
    MPI_Aint offset;
};

struct buffer {
    /* The arguments of a call. The arrays are as form_array() gives them. */
    void *address;
    int count;
    MPI_Datatype type;
    const void *counts, *displacements;
    const MPI_Aint *byte_displacements;
    const MPI_Datatype *types;

    const char *name;
    struct block *blocks;
    MPI_Aint start; /* of `bytes`, from the address */
    size_t size;
    unsigned char *bytes, *wanted, *ignored;
    struct buffer *earlier;
};

/* For the arguments that a rank's call ignores. */
extern const struct buffer buffer_absent, buffer_in_place;

struct buffer *buffer_draw(struct buffer_wish wish);

/* Moves it into memory of `size` bytes that the library has allocated. */
void buffer_move(struct buffer *buffer, void *memory);

/* Fills all of it with a pattern, which the gaps must keep. */
void buffer_clear(struct buffer *buffer);

/* The first so many motifs of a block get these values, should get them, or may get any. */
void buffer_put(struct buffer *buffer, int block, int amount, struct data data);
void buffer_expect(struct buffer *buffer, int block, int amount, struct data data);
void buffer_ignore(struct buffer *buffer, int block, int amount);

/* Only the element with this index should get its value, in a buffer of a predefined type. */
void buffer_expect_one(struct buffer *buffer, long index, struct data data);

void buffer_check(const struct buffer *buffer);

/* Checks all, at the end of a round. That counts as progress, so the case is not hung. */
void buffers_check(void);
void buffers_forget(void);
