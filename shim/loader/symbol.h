/* The names that we wrap or call. */
#pragma once

#include "shim/loader/object.h"

/* One set of functions that one shared object defines. */
enum api { API_MPI, API_OPAL, API_SHMEM, API_FABRIC, API_UCP, API_UCT, API_COUNT };

enum form {
    BLOCKING = 1,
    NONBLOCKING = 2,
    PERSISTENT = 4,
    ANY_FORM = BLOCKING | NONBLOCKING | PERSISTENT,
};

enum type_kind { TYPE_NONE, TYPE_SIGNED, TYPE_UNSIGNED, TYPE_REAL };

/* One name of a function, generated from wrappers/. It holds no pointer, so that thousands of
 * these cost a starting process no relocation. */
struct symbol {
    char name[48];     /* MPI_Ireduce_c; the profiling name has a P or a p in front */
    char version[16];  /* the symbol version, where the library has several */
    uint16_t id;       /* SYMBOL_Ireduce_c */
    uint16_t function; /* CALL_Reduce */
    uint16_t family;   /* FAMILY_reduce */
    uint8_t api;       /* enum api */
    uint8_t form;      /* BLOCKING, NONBLOCKING or PERSISTENT */
    bool large;        /* the _c form */
    uint8_t type_kind; /* enum type_kind, of TYPE in a typed OpenSHMEM function */
    uint8_t type_size;
    uint16_t tested_flags; /* those of shim/hooks/filter.h that its wrapper can test */
};

/* Ids of one API lie in a block of this size, with its symbols first. */
enum { IDS_PER_API = 4096 };

/* What is generated for each API. */
struct api_calls {
    const struct symbol *symbols;
    size_t count;
    any_fn *functions;                   /* the library's own, in the order of `symbols` */
    any_fn (*unpacker)(unsigned symbol); /* the step that calls the library */
    any_fn (*fallback)(unsigned symbol); /* the step for a library that lacks it, or NULL */
};

struct symbol_name {
    char text[sizeof((struct symbol *)0)->name + 2];
};

static inline bool symbol_has_profiling_name(const struct symbol *symbol)
{
    return symbol->api == API_MPI || symbol->api == API_SHMEM;
}

struct symbol_name symbol_name(const struct symbol *symbol, bool profiling);

/* The definition of a symbol's plain or profiling name, or 0. */
uintptr_t symbol_find(search_list within, const struct symbol *symbol, bool profiling);
