/* ROMIO before MPICH 4.1 reads a datatype's constructors back to list its blocks. For a type that
 * it would get wrong, it is given one with the same type map that is such a list already. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/typemap.h"

/* What is kept of a view's or a buffer's datatype, for as long as that lasts. */
struct flat_buffer_type {
    struct record record;
    mpi_type flat; /* NULL if ROMIO reads the type right */
    mpi_aint origin;
};

void flat_buffer_type_free(struct record *record);

#define FLAT_BUFFER_TYPES                                                             \
    {                                                                                 \
        KIND_DATATYPE, sizeof(struct flat_buffer_type), .free = flat_buffer_type_free \
    }

struct flattening {
    const struct fix *fix;
    struct record_type records; /* FLAT_BUFFER_TYPES */

    /* Whether ROMIO gets one constructor wrong, wherever it stands in a type. */
    bool (*is_misread)(struct type_contents *contents);

    /* In place of that: whether it gets a whole type wrong, as a buffer's. Views are left alone. */
    bool (*is_misplaced)(mpi_type type);
};

/* A committed list of the type's blocks, with its extent and a lower bound of 0. It does not refer
 * to the type. False without memory. */
bool flat_type_make(const struct typemap *map, mpi_type *flat);

/* Whether any constructor of a type is one that `is_misread` finds. */
bool type_has_constructor(mpi_type type, bool (*is_misread)(struct type_contents *contents));

int flatten_view(const struct flattening *flattening, struct file_call *call,
                 const struct step *next);

/* For the datatype of a buffer. The last two are the call's own fields. */
void flatten_buffer(const struct flattening *flattening, mpi_file file, const void **buffer,
                    mpi_type *type);

/* The hooks of a fix, with `flattening` for its struct. */
// clang-format off
#define FLATTEN_HOOK(flattening, family)                                                           \
    static int flatten_##family(struct family##_call *call, const struct step *next)               \
    {                                                                                              \
        if (!mpi_is_built_in(call->datatype))                                                      \
            flatten_buffer(&(flattening), call->file, (const void **)&call->buffer,                \
                           &call->datatype);                                                       \
        return pass_on(call, next);                                                                \
    }
#define DEFINE_BUFFER_HOOKS(flattening)                                                            \
    FLATTEN_HOOK(flattening, file_read)                                                            \
    FLATTEN_HOOK(flattening, file_write)                                                           \
    FLATTEN_HOOK(flattening, file_access)
#define DEFINE_FLATTEN_HOOKS(flattening)                                                           \
    DEFINE_BUFFER_HOOKS(flattening)                                                                \
    static int flatten_file(struct file_call *call, const struct step *next)                       \
    { return flatten_view(&(flattening), call, next); }
#define ON_BUFFERS                                                                                 \
    ON_FAMILY_CALLS(file_read, ANY_FORM, WITH_DERIVED_TYPE, flatten_file_read),                    \
    ON_FAMILY_CALLS(file_write, ANY_FORM, WITH_DERIVED_TYPE, flatten_file_write),                  \
    ON_FAMILY_CALLS(file_access, ANY_FORM, WITH_DERIVED_TYPE, flatten_file_access)
#define FLATTEN_HOOKS HOOKS(ON(File_set_view, flatten_file), ON_BUFFERS)
// clang-format on
