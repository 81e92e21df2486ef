/* Open MPI's datatype engine, as laid out by non-debug builds of 4.0.1 to 5.0. Each struct stops
 * at the last field that we use. The comments give Open MPI's names where ours differ. */
#pragma once

#include "shim/support/base.h"

struct library;
struct opal_object;
typedef void opal_destructor(struct opal_object *);

struct opal_class {
    const char *name;
    struct opal_class *parent;
    void (*construct)(struct opal_object *);
    opal_destructor *destruct;
    int initialized;
    int depth;
    void (**constructors)(struct opal_object *);
    opal_destructor **destructors; /* its own and its ancestors', up to a NULL */
    size_t size;
};

struct opal_object {
    struct opal_class *class;
    int32_t references;
};

/* An entry's type. The numbers of the complex types are those of 5.0. */
enum {
    OPAL_ENTRY_LOOP,
    OPAL_ENTRY_END,
    OPAL_ENTRY_BYTE = 9,
    OPAL_ENTRY_FIRST_COMPLEX = 19,
    OPAL_ENTRY_LAST_COMPLEX = 22,
};

/* dt_elem_desc_t: a run of blocks of one basic type, or a marker around a loop's body. */
struct opal_entry {
    uint16_t flags;
    uint16_t type;
    uint32_t narrow; /* `count` since 4.0.3, `blocklen` before; a loop's `items` */
    union {
        size_t wide; /* `blocklen` since 4.0.3, `count` before */
        uint32_t loops;
    };
    union {
        struct {
            ptrdiff_t stride, offset;
        } run;
        struct {
            size_t unused;
            ptrdiff_t stride;
        } loop;
        struct {
            size_t size;      /* of the loop's body */
            ptrdiff_t offset; /* of its first byte */
        } end;
    };
};

/* dt_type_desc_t */
struct opal_description {
    size_t length;
    size_t used;
    struct opal_entry *entries;
};

/* Flags. A convertor has its datatype's too, and a loop has those of its body. */
enum {
    OPAL_PREDEFINED = 0x2,
    OPAL_COMMITTED = 0x4,
    OPAL_CONTIGUOUS = 0x10,
    OPAL_RETYPED = 0x1000, /* OPTIMIZED_RESTRICTED: convert by the plain description */
    OPAL_RECEIVES = 0x20000,
    OPAL_SENDS = 0x40000,
    OPAL_HOMOGENEOUS = 0x80000,
    OPAL_ONE_BLOCK = 0x100000, /* CONVERTOR_NO_OP */
    OPAL_CHECKSUM = 0x200000,
    OPAL_DEVICE = 0x400000 | 0x800000 | 0x10000000, /* plain, asynchronous and unified */
    OPAL_COMPLETED = 0x8000000,
    OPAL_SKIP_DEVICE_INIT = 0x40000000,
};

struct opal_datatype {
    struct opal_object object;
    uint16_t flags;
    uint16_t id;
    uint32_t basic_types;
    size_t size;
    ptrdiff_t true_lb, true_ub, lb, ub;
};

/* The `stack_pos` of a convertor whose stack says nothing, as opal_convertor_clone leaves it. */
#define OPAL_NO_STACK UINT32_MAX

struct opal_convertor {
    struct opal_object object;
    uint32_t remote_arch;
    uint32_t flags;
    size_t local_size;
    size_t remote_size;
    const struct opal_datatype *datatype;       /* pDesc */
    const struct opal_description *description; /* use_desc */
    size_t count;
    uint32_t stack_size;
    char *buffer; /* pBaseBuf */
    struct opal_stack *stack;
    void (*advance)(void);
    struct opal_master *master;
    uint32_t stack_pos;
    size_t partial_length;
    size_t position; /* bConverted */
};

/* What differs between the libraries that have these structs. */
struct opal_layout {
    bool count_is_narrow;
    size_t description_offset; /* of a datatype's opt_desc, which follows a name of any length */
    const size_t *basic_sizes;
    opal_destructor *destruct_datatype;
};

/* Learns the loaded library's layout by having it describe a known message, since vendors'
 * builds mix the releases. Returns NULL, or why we cannot work with it. The library must have been
 * called, since only then is its datatype engine sure to have started. */
const char *opal_layout_probe(struct opal_layout *layout, const struct library *library);

static inline const struct opal_description *opal_description_of(const struct opal_layout *layout,
                                                                 const struct opal_datatype *type)
{
    return (const struct opal_description *)((const char *)type + layout->description_offset);
}

/* The end marker of the loop that starts here. 4.0.1's optimiser leaves a wrong `items` in a loop
 * whose body has gaps, so the markers are counted. */
static inline const struct opal_entry *opal_loop_end(const struct opal_entry *entry)
{
    for (size_t depth = 1; depth > 0;) {
        entry++;
        depth += entry->type == OPAL_ENTRY_LOOP;
        depth -= entry->type == OPAL_ENTRY_END;
    }
    return entry;
}

/* The next entry of the same body. */
static inline const struct opal_entry *opal_entry_after(const struct opal_entry *entry)
{
    return (entry->type == OPAL_ENTRY_LOOP ? opal_loop_end(entry) : entry) + 1;
}

/* Any other entry starts a loop whose body has gaps. */
static inline bool opal_entry_is_run(const struct opal_entry *entry)
{
    return entry->type != OPAL_ENTRY_LOOP || entry->flags & OPAL_CONTIGUOUS;
}

struct opal_run {
    size_t count;
    size_t block_size;
    ptrdiff_t stride, offset;
};

static inline struct opal_run opal_run_of(const struct opal_layout *layout,
                                          const struct opal_entry *entry)
{
    if (entry->type == OPAL_ENTRY_LOOP) {
        /* Where 4.0.1's optimiser moves such a loop, it corrects the end marker but not the body.
         */
        const struct opal_entry *const marker = opal_loop_end(entry);
        return (struct opal_run){entry->loops, marker->end.size, entry->loop.stride,
                                 marker->end.offset};
    }
    const size_t count = layout->count_is_narrow ? entry->narrow : entry->wide;
    const size_t elements = layout->count_is_narrow ? entry->wide : entry->narrow;
    return (struct opal_run){count, elements * layout->basic_sizes[entry->type], entry->run.stride,
                             entry->run.offset};
}
