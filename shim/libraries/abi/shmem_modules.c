#include "shim/libraries/abi/shmem_modules.h"

#include "functions/shmem.h"

#include <string.h>

enum table { SPML, ATOMIC, MEMHEAP, TABLE_COUNT };
enum series { SERIES_4, SERIES_5, SERIES_COUNT };

/* Sizes are in words. mca_atomic starts with an opal_object_t, which a debug build makes longer,
 * and mca_spml gained an entry at its end in 4.0.2. */
static const struct table_facts {
    char name[12];
    struct table_shape {
        uint8_t words, header;
    } shapes[SERIES_COUNT][2];
} table_facts[TABLE_COUNT] = {
    [SPML] = {"mca_spml", {{{24, 0}, {25, 0}}, {{55, 0}}}},
    [ATOMIC] = {"mca_atomic", {{{12, 2}, {15, 5}}, {{18, 2}, {21, 5}}}},
    [MEMHEAP] = {"mca_memheap", {{{12, 0}}, {{12, 0}}}},
};

#define MEMBER(name) offsetof(struct shmem_entries, name)

static const struct place {
    uint8_t member;
    uint8_t table;
    uint8_t index[SERIES_COUNT];
} places[] = {
    {MEMBER(create_context), SPML, {6, 6}},  {MEMBER(put), SPML, {8, 8}},
    {MEMBER(put_nbi), SPML, {9, 9}},         {MEMBER(get), SPML, {10, 12}},
    {MEMBER(get_nbi), SPML, {11, 13}},       {MEMBER(wait), SPML, {14, 16}},
    {MEMBER(test), SPML, {16, 24}},          {MEMBER(fence), SPML, {17, 47}},
    {MEMBER(quiet), SPML, {18, 48}},         {MEMBER(add), ATOMIC, {0, 0}},
    {MEMBER(bit_and), ATOMIC, {1, 1}},       {MEMBER(bit_or), ATOMIC, {2, 2}},
    {MEMBER(bit_xor), ATOMIC, {3, 3}},       {MEMBER(fetch_add), ATOMIC, {4, 4}},
    {MEMBER(fetch_and), ATOMIC, {5, 5}},     {MEMBER(fetch_or), ATOMIC, {6, 6}},
    {MEMBER(fetch_xor), ATOMIC, {7, 7}},     {MEMBER(swap), ATOMIC, {8, 8}},
    {MEMBER(compare_swap), ATOMIC, {9, 9}},  {MEMBER(allocate), MEMHEAP, {2, 2}},
    {MEMBER(is_symmetric), MEMHEAP, {9, 9}},
};

_Static_assert(COUNT_OF(places) * sizeof(any_fn) == sizeof(struct shmem_entries),
               "every entry has its place");

struct shmem_runtime shmem_runtime;

static enum series series;
static any_fn *tables[TABLE_COUNT];
static const char *const *heap_start;

/* A table's first entry, if its symbol has a size that we know. */
static any_fn *find_table(const struct library *library, const struct table_facts *facts)
{
    any_fn *table = library_variable(library, facts->name);
    const size_t size = variable_size(table);
    for (size_t i = 0; i < COUNT_OF(facts->shapes[series]); i++) {
        const struct table_shape shape = facts->shapes[series][i];
        if (shape.words && size == shape.words * sizeof *table)
            return table + shape.header;
    }
    return NULL;
}

const char *shmem_modules_find(const struct library *library)
{
    static const char unknown[] = "the layout of its component tables is not one that we know";
    if (!library_is_known(library) || library->version < VERSION(4, 0, 0))
        return unknown;
    series = library->version < VERSION(5, 0, 0) ? SERIES_4 : SERIES_5;
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        tables[i] = find_table(library, &table_facts[i]);
        if (!tables[i])
            return unknown;
    }
    shmem_runtime = (struct shmem_runtime){
        .progress = library_function(library, "opal_progress"),
        .abort = (void (*)(int))library_function(library, "oshmem_shmem_abort"),
        .thread_level = library_variable(library, "oshmem_mpi_thread_provided"),
        .default_context = library_variable(library, "oshmem_ctx_default"),
    };
    heap_start = library_variable(library, "mca_sshmem_base_start_address");
    const bool complete = shmem_runtime.progress && shmem_runtime.abort &&
                          shmem_runtime.thread_level && shmem_runtime.default_context && heap_start;
    return complete ? NULL : "the library hides a function or a variable that this fix needs";
}

struct shmem_heap shmem_heap_find(void)
{
    enum { SIZE_INDEX = 11 }; /* memheap_size */
    struct shmem_heap heap = {.start = *heap_start};
    memcpy(&heap.size, &tables[MEMHEAP][SIZE_INDEX], sizeof heap.size);
    const int pe = real_shmem_my_pe();
    const bool is_there = heap.size > 0 && real_shmem_addr_accessible(heap.start, pe) &&
                          real_shmem_addr_accessible(heap.start + heap.size - 1, pe);
    return is_there ? heap : (struct shmem_heap){0};
}

void shmem_modules_interpose(const struct shmem_entries *ours, struct shmem_entries *behind)
{
    for (const struct place *place = places; place < places + COUNT_OF(places); place++) {
        any_fn *entry = &tables[place->table][place->index[series]], replacement;
        memcpy((char *)behind + place->member, entry, sizeof *entry);
        memcpy(&replacement, (const char *)ours + place->member, sizeof replacement);
        if (replacement)
            *entry = replacement;
    }
}
