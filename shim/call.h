/* A call on its way from a wrapper, through hooks, to the library. */
#pragma once

#include "shim/base.h"

#include <string.h>

/* One set of functions that one shared object defines. */
enum api { API_MPI, API_OPAL, API_SHMEM, API_FABRIC, API_UCP, API_UCT, API_COUNT };

enum form {
    BLOCKING = 1,
    NONBLOCKING = 2,
    PERSISTENT = 4,
    ANY_FORM = BLOCKING | NONBLOCKING | PERSISTENT,
    INNER_CALLS = 8, /* in a hook: also the calls that the library makes to itself */
    REPLACES = 16,   /* in a hook: see REPLACE */
};

enum type_kind { TYPE_NONE, TYPE_SIGNED, TYPE_UNSIGNED, TYPE_REAL };

/* One name of a function, generated from wrappers/. It holds no pointer, so that thousands of
 * these cost a starting process no relocation. */
struct symbol {
    char name[48];     /* MPI_Ireduce_c; the profiling twin has a P or a p in front */
    char version[16];  /* the symbol version, where the library has several */
    uint16_t id;       /* SYMBOL_Ireduce_c */
    uint16_t function; /* CALL_Reduce */
    uint16_t family;   /* FAMILY_reduce */
    uint8_t api;       /* enum api */
    uint8_t form;      /* BLOCKING, NONBLOCKING or PERSISTENT */
    bool large;        /* the _c form */
    uint8_t type_kind; /* enum type_kind, of TYPE in a typed OpenSHMEM function */
    uint8_t type_size;
};

/* Ids of one API lie in a block of this size, with its symbols first. */
enum { IDS_PER_API = 4096 };

/* The start of every struct FAMILY_call, which offers it as `head` and its members by name. */
struct call {
    const struct symbol *symbol;
    const void *caller; /* the return address */
};

/* A value of any TYPE travels in a call as its bits, filled up with zeros. */
static inline uint64_t bits_of(const void *value, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, value, size);
    return bits;
}

/* A call runs down an array of steps: the hooks, a generated step that unpacks the arguments,
 * and the library's function. */
struct step {
    any_fn run;
};

/* Hand a call to the steps that remain. A hook may do so once, several times or not at all. */
#define pass_on(call, next) \
    ((int (*)(__typeof__(call), const struct step *))(next)->run)(call, (next) + 1)

enum { EVERY_CALL = UINT8_MAX };

struct hook {
    uint16_t id;    /* a CALL_, a FAMILY_ or, with REPLACES, a SYMBOL_ */
    uint8_t forms;  /* enum form */
    uint8_t traits; /* enum trait, or EVERY_CALL */
    any_fn run;
};

// clang-format off
#define HOOKS(...) ((const struct hook[]){__VA_ARGS__, {0}})
#define HOOK_TYPED(type, function) ((any_fn)(1 ? (function) : (type *)0))

/* ON(Reduce, hook): every form of one function, from either of its names. */
#define ON(name, hook) ON_FORMS(name, ANY_FORM, hook)
#define ON_FORMS(name, forms, hook) ON_CALLS(name, forms, EVERY_CALL, hook)
#define ON_FAMILY(name, hook) ON_FAMILY_FORMS(name, ANY_FORM, hook)
#define ON_FAMILY_FORMS(name, forms, hook) {FAMILY_##name, forms, EVERY_CALL, HOOK_TYPED(name##_hook, hook)}

/* A hook that only passes on a call that has none of these traits (shim/traits.h). It may be spared
 * such a call, or get it all the same. */
#define ON_CALLS(name, forms, traits, hook) {CALL_##name, forms, traits, HOOK_TYPED(hook_##name, hook)}

/* A function with the symbol's own signature takes the place of the library's. No call is
 * described for it, so it costs no more than the jump. */
#define REPLACE(name, function) {SYMBOL_##name, REPLACES, EVERY_CALL, HOOK_TYPED(fn_##name, function)}
// clang-format on

/* What is generated for each API. */
struct api_calls {
    const struct symbol *symbols;
    size_t count;
    any_fn *functions;                     /* the library's own, in the order of `symbols` */
    any_fn (*unpacker)(unsigned symbol);   /* the step that calls the library */
    any_fn (*substitute)(unsigned symbol); /* the step for a library that lacks it, or NULL */
};
