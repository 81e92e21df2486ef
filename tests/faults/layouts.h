/* For the reproducers of mixed datatypes: blocks of ints, with one signature and several layouts.
 */
#pragma once

#include "collective.h"

enum layout { PLAIN, WHOLE, SPACED, REVERSED, MOVED, LAYOUTS };
static const char *const layout_names[] = {"plain", "whole", "spaced", "reversed", "moved"};

enum { UNTOUCHED = -1, MOVED_BY = 2 };

struct ints {
    enum layout layout;
    int per_block, room;
    int *memory;
    int count; /* of one block */
    MPI_Datatype type;
};

static inline struct ints ints_make(enum layout layout, int per_block, int blocks)
{
    struct ints ints = {layout, per_block, 2 * per_block * blocks + MOVED_BY, .count = 1};
    ints.memory = malloc(ints.room * sizeof(int));
    for (int i = 0; i < ints.room; i++)
        ints.memory[i] = UNTOUCHED;
    if (layout == PLAIN || layout == SPACED) {
        ints.count = per_block;
        ints.type = MPI_INT;
    }
    if (layout == WHOLE)
        MPI_Type_contiguous(per_block, MPI_INT, &ints.type);
    else if (layout == SPACED)
        MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &ints.type);
    else if (layout == REVERSED) /* the first int comes last */
        MPI_Type_indexed(2, (int[]){1, per_block - 1}, (int[]){per_block - 1, 0}, MPI_INT,
                         &ints.type);
    else if (layout == MOVED)
        MPI_Type_indexed(1, &per_block, (int[]){MOVED_BY}, MPI_INT, &ints.type);
    if (layout != PLAIN)
        MPI_Type_commit(&ints.type);
    return ints;
}

static inline int *ints_at(const struct ints *ints, int index)
{
    if (ints->layout == REVERSED)
        return ints->memory + (index % ints->per_block ? index - 1 : index + ints->per_block - 1);
    return ints->memory + (ints->layout == SPACED  ? 2 * index
                           : ints->layout == MOVED ? index + MOVED_BY
                                                   : index);
}

/* Read an int and clear it, so that ints_expect_clean finds what was written elsewhere. */
static inline int ints_take(const struct ints *ints, int index)
{
    const int value = *ints_at(ints, index);
    *ints_at(ints, index) = UNTOUCHED;
    return value;
}

static inline void ints_expect_clean(const struct ints *ints)
{
    for (int i = 0; i < ints->room; i++)
        compare(ints->memory[i], UNTOUCHED, "%s, gap %d", layout_names[ints->layout], i);
    if (failures) /* the next call might hang */
        _Exit(1);
}

static inline void ints_free(struct ints *ints)
{
    if (ints->layout != PLAIN)
        MPI_Type_free(&ints->type);
    free(ints->memory);
}
