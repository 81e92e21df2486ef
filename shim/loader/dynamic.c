#include "shim/loader/dynamic.h"

#include <fnmatch.h>
#include <string.h>

static const ElfW(Dyn) * entry_of(const struct object *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *item = object->dynamic; item && item->d_tag != DT_NULL; item++)
        if (item->d_tag == tag)
            return item;
    return NULL;
}

static size_t value_of(const struct object *object, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *item = entry_of(object, tag);
    return item ? item->d_un.d_val : 0;
}

/* The loader relocates the dynamic section in place, unless that is read-only. */
static uintptr_t address_of(const struct object *object, ElfW(Sxword) tag)
{
    const uintptr_t address = value_of(object, tag);
    return !address || object_holds(object, address) ? address : address + object->bias;
}

struct tables {
    const ElfW(Sym) * symbols;
    const char *names;
    const uint32_t *hash;
    bool is_gnu;
};

static bool find_tables(const struct object *object, struct tables *tables)
{
    const uintptr_t gnu = address_of(object, DT_GNU_HASH);
    *tables = (struct tables){
        .symbols = (const ElfW(Sym) *)address_of(object, DT_SYMTAB),
        .names = (const char *)address_of(object, DT_STRTAB),
        .hash = (const uint32_t *)(gnu ? gnu : address_of(object, DT_HASH)),
        .is_gnu = gnu != 0,
    };
    return tables->symbols && tables->names && tables->hash;
}

static bool is_symbol(const struct tables *tables, uint32_t index, const char *name, bool defined)
{
    const ElfW(Sym) *symbol = &tables->symbols[index];
    return (symbol->st_shndx != SHN_UNDEF) == defined &&
           strcmp(tables->names + symbol->st_name, name) == 0;
}

/* The second word counts the symbols before the hashed ones (GNU), or all of them (SysV). */
static uint32_t find_unhashed(const struct tables *tables, const char *name, bool defined)
{
    for (uint32_t index = 1; index < tables->hash[1]; index++)
        if (is_symbol(tables, index, name, defined))
            return index;
    return 0;
}

static uint32_t find_hashed(const struct tables *tables, const char *name)
{
    uint32_t hash = 5381;
    for (const char *letter = name; *letter; letter++)
        hash = hash * 33 + (unsigned char)*letter;
    const uint32_t bucket_count = tables->hash[0], first = tables->hash[1];
    const uint32_t *buckets =
        (const uint32_t *)((const uintptr_t *)&tables->hash[4] + tables->hash[2]);
    const uint32_t *chain = buckets + bucket_count;
    for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
        if ((chain[index - first] | 1) == (hash | 1) && is_symbol(tables, index, name, true))
            return index;
        if (chain[index - first] & 1)
            break;
    }
    return 0;
}

bool object_imports(const struct object *object, const char *name)
{
    struct tables tables;
    return find_tables(object, &tables) && find_unhashed(&tables, name, false);
}

uintptr_t object_export(const struct object *object, const char *name)
{
    struct tables tables;
    if (!find_tables(object, &tables))
        return 0;
    const uint32_t index =
        tables.is_gnu ? find_hashed(&tables, name) : find_unhashed(&tables, name, true);
    return index ? object->bias + tables.symbols[index].st_value : 0;
}

bool object_binds_late(const struct object *object, const char *pattern)
{
    static const ElfW(Sxword) lists[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
    struct tables tables;
    if (!find_tables(object, &tables) || entry_of(object, DT_SYMBOLIC) ||
        (value_of(object, DT_FLAGS) & DF_SYMBOLIC))
        return false;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        const ElfW(Rela) *entries = (const ElfW(Rela) *)address_of(object, lists[list][0]);
        const size_t count = value_of(object, lists[list][1]) / sizeof *entries;
        for (size_t i = 0; entries && i < count; i++) {
            const ElfW(Sym) *symbol = &tables.symbols[ELF64_R_SYM(entries[i].r_info)];
            if (symbol->st_name && ELF64_ST_VISIBILITY(symbol->st_other) == STV_DEFAULT &&
                fnmatch(pattern, tables.names + symbol->st_name, 0) == 0)
                return true;
        }
    }
    return false;
}
