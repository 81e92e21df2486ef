#include "patches/io/support/flat_type.h"

#include "shim/libraries/abi/ompio.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/typemap.h"

#include <limits.h>
#include <stdlib.h>

struct blocks {
    size_t count, room;
    mpi_aint origin;
    int *lengths;
    mpi_aint *offsets;
    struct mpi_type_cell *elements;
};

static bool grow(struct blocks *blocks)
{
    const size_t room = 2 * blocks->room + 16;
    void *memory;
    if (room > INT_MAX || !(memory = realloc(blocks->lengths, room * sizeof(int))))
        return false;
    blocks->lengths = memory;
    if (!(memory = realloc(blocks->offsets, room * sizeof(mpi_aint))))
        return false;
    blocks->offsets = memory;
    if (!(memory = realloc(blocks->elements, room * sizeof(mpi_type))))
        return false;
    blocks->elements = memory;
    blocks->room = room;
    return true;
}

static bool add_run(const struct typemap_run *run, void *context)
{
    struct blocks *const blocks = context;
    for (mpi_count done = 0; done < run->count; done += INT_MAX, blocks->count++) {
        if (blocks->count == blocks->room && !grow(blocks))
            return false;
        blocks->lengths[blocks->count] =
            run->count - done < INT_MAX ? (int)(run->count - done) : INT_MAX;
        blocks->offsets[blocks->count] = run->offset + done * run->element_size - blocks->origin;
        mpi_type_store(blocks->elements, blocks->count, run->element);
    }
    return true;
}

/* The data as seen from `origin`, with a lower bound of 0: ROMIO adds any other to the offsets. */
static bool make_list(const struct typemap *map, mpi_aint origin, mpi_type *flat)
{
    struct blocks blocks = {.origin = origin};
    mpi_type list;
    bool is_made = grow(&blocks) && typemap_walk(map, 1, add_run, &blocks);
    if (is_made && (map->element != MPI_DATATYPE_NULL || blocks.count == 0))
        is_made =
            mpi_Type_create_hindexed((int)blocks.count, blocks.lengths, blocks.offsets,
                                     blocks.count ? map->element : MPI_BYTE, &list) == MPI_SUCCESS;
    else if (is_made)
        is_made = mpi_Type_create_struct((int)blocks.count, blocks.lengths, blocks.offsets,
                                         blocks.elements, &list) == MPI_SUCCESS;
    free(blocks.lengths);
    free(blocks.offsets);
    free(blocks.elements);
    if (!is_made)
        return false;
    is_made = mpi_Type_create_resized(list, 0, map->extent, flat) == MPI_SUCCESS;
    mpi_Type_free(&list);
    return is_made;
}

bool flat_type_make(const struct typemap *map, mpi_type *flat)
{
    return make_list(map, 0, flat) && mpi_Type_commit(flat) == MPI_SUCCESS;
}

/* `origin` is where the new type counts from. ROMIO needs the data to lie between the bounds. */
static bool make_flat(mpi_type type, mpi_aint *origin, mpi_type *flat)
{
    struct typemap *const map = typemap_read(type);
    mpi_count lb, extent;
    if (!map)
        return false;
    mpi_Type_get_extent_x(type, &lb, &extent);
    *origin = map->size > 0 && (map->low < lb || map->end > lb + extent) ? map->low : lb;
    const bool is_made = make_list(map, *origin, flat) && mpi_Type_commit(flat) == MPI_SUCCESS;
    typemap_free(map);
    return is_made;
}

// NOLINTNEXTLINE(misc-no-recursion): a datatype is a tree
bool type_has_constructor(mpi_type type, bool (*is_misread)(struct type_contents *contents))
{
    struct type_contents contents;
    if (type_is_predefined(type) || !type_contents_get(&contents, type))
        return false;
    bool found = is_misread(&contents);
    for (size_t i = 0; i < contents.type_count && !found; i++) {
        mpi_type part = mpi_type_load(contents.types, i);
        if (i == 0 || part != mpi_type_load(contents.types, i - 1))
            found = type_has_constructor(part, is_misread);
    }
    type_contents_release(&contents);
    return found;
}

static bool is_derived_for_romio(mpi_file file, mpi_type type)
{
    return type && !mpi_is_built_in(type) && type != MPI_DATATYPE_NULL && file &&
           file != MPI_FILE_NULL && !(mpi_layout.abi == ABI_OPEN_MPI && ompio_serves(file));
}

void flat_buffer_type_free(struct record *record)
{
    struct flat_buffer_type *const known = (struct flat_buffer_type *)record;
    if (known->flat)
        mpi_Type_free(&known->flat);
}

/* NULL if the call is to keep its type. */
static const struct flat_buffer_type *substitute_for(const struct flattening *flattening,
                                                     mpi_file file, mpi_type type)
{
    if (!is_derived_for_romio(file, type))
        return NULL;
    const struct flat_buffer_type *known =
        (struct flat_buffer_type *)record_find(&flattening->records, type);
    if (!known) {
        struct flat_buffer_type made = {0};
        const bool is_wrong = flattening->is_misplaced
                                  ? flattening->is_misplaced(type)
                                  : type_has_constructor(type, flattening->is_misread);
        if (is_wrong && !make_flat(type, &made.origin, &made.flat)) {
            fix_give_up(flattening->fix, "there is no memory for a list of the datatype's blocks");
            return NULL;
        }
        known = (struct flat_buffer_type *)record_add(&flattening->records, type, &made.record);
        if (!known || known->flat != made.flat)
            flat_buffer_type_free(&made.record);
    }
    return known && known->flat && fix_engage(flattening->fix) ? known : NULL;
}

/* Returns a type that is to be freed after the call, or NULL. */
static mpi_type flatten_for_view(const struct flattening *flattening, mpi_file file, mpi_type *type)
{
    const struct flat_buffer_type *known = substitute_for(flattening, file, *type);
    mpi_type placed;
    if (known && known->origin == 0)
        *type = known->flat;
    else if (known && buffer_shift_type(known->flat, -known->origin, &placed) == MPI_SUCCESS)
        return *type = placed;
    return NULL;
}

int flatten_view(const struct flattening *flattening, struct file_call *call,
                 const struct step *next)
{
    mpi_type made[] = {flatten_for_view(flattening, call->file, &call->etype),
                       flatten_for_view(flattening, call->file, &call->filetype)};
    const int error = pass_on(call, next);
    for (size_t i = 0; i < COUNT_OF(made); i++)
        if (made[i])
            mpi_Type_free(&made[i]);
    return error;
}

void flatten_buffer(const struct flattening *flattening, mpi_file file, const void **buffer,
                    mpi_type *type)
{
    const struct flat_buffer_type *known = substitute_for(flattening, file, *type);
    if (known) {
        *buffer = displaced(*buffer, known->origin);
        *type = known->flat;
    }
}
