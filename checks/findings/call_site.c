#include "checks/findings/call_site.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fnmatch.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEEPEST_FRAME = 64, REMEMBERED_FRAMES = 1021 };

/* The libraries and their bindings, whose frames lie between the program's call and us. */
static const char *const library_modules[] = {
    "libmpi.so*",    "libmpi_*",   "libmpich*",      "libmpifort*", "libmpicxx*",
    "libfmpich*",    "liboshmem*", "libopen-*",      "libmca_*",    "mca_*.so",
    "libfabric.so*", "lib*-fi.so", "libuc[pts].so*", "libuct_*",
};

typedef int unwinder(void **frames, int capacity);
static _Atomic(unwinder *) take_stack;

/* Linked or opened globally, libunwind would replace the unwinder that C++ exceptions and
 * pthread_cancel use. A compute node may not have it; glibc's backtrace is only slower. */
static void open_unwinder(void)
{
    void *libunwind = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
    unwinder *found = libunwind ? (unwinder *)dlsym(libunwind, "unw_backtrace") : NULL;
    take_stack = found ? found : backtrace;
}

/* libfabric's calls are static inline functions of its headers. Without optimisation, each is a
 * frame of the program that only its symbol table names. */
static bool is_header_function(const char *address, const char *call)
{
    if (strncmp(call, "fi_", strlen("fi_")) != 0)
        return false;
    struct call_site site;
    call_site_describe(address, call, &site);
    return strcmp(site.function, call) == 0;
}

static bool is_of_mpi4py(const Dl_info *frame)
{
    return strstr(frame->dli_fname, "/mpi4py/") != NULL;
}

static enum frame_kind look_up_frame(const char *address, const char *call)
{
    Dl_info frame;
    Dl_info ours;
    if (!dladdr(address, &frame))
        return FRAME_PROGRAM;
    if (dladdr((const void *)&take_stack, &ours) && frame.dli_fbase == ours.dli_fbase)
        return FRAME_LIBRARY;
    /* A profiler's wrapper: the standard keeps these names from programs. */
    if (frame.dli_sname && (strncmp(frame.dli_sname, "MPI_", strlen("MPI_")) == 0 ||
                            strncmp(frame.dli_sname, "PMPI_", strlen("PMPI_")) == 0))
        return FRAME_LIBRARY;
    for (size_t i = 0; i < sizeof library_modules / sizeof *library_modules; i++)
        if (fnmatch(library_modules[i], basename(frame.dli_fname), 0) == 0)
            return FRAME_LIBRARY;
    if (is_of_mpi4py(&frame))
        return FRAME_SCRIPT;
    return is_header_function(address, call) ? FRAME_LIBRARY : FRAME_PROGRAM;
}

/* dladdr searches a whole symbol table, too slow for a misuse in an inner loop. */
enum frame_kind frame_kind(const char *address, const char *call)
{
    static _Atomic(const char *) remembered[FRAME_KINDS][REMEMBERED_FRAMES];
    const size_t slot = (uintptr_t)address % REMEMBERED_FRAMES;
    for (enum frame_kind kind = 0; kind < FRAME_KINDS; kind++)
        if (remembered[kind][slot] == address)
            return kind;
    const enum frame_kind kind = look_up_frame(address, call);
    remembered[kind][slot] = address;
    return kind;
}

const char *call_site_find(const char *call)
{
    if (!take_stack) /* not under a lock: another thread may be in the loader, and call us */
        open_unwinder();

    void *frames[DEEPEST_FRAME];
    const int depth = take_stack(frames, DEEPEST_FRAME);
    /* The first frame is ours, or that of a sanitizer which intercepts the unwinder. */
    for (int i = 1; i < depth; i++) {
        /* A return address may already belong to the next line. */
        const char *address = (const char *)frames[i] - 1;
        if (frame_kind(address, call) != FRAME_LIBRARY)
            return address;
    }
    return NULL;
}

void call_site_describe(const char *address, const char *call, struct call_site *site)
{
    *site = (struct call_site){0};
    Dl_info symbol;
    struct link_map *module = NULL;
    if (!address || !dladdr1(address, &symbol, (void **)&module, RTLD_DL_LINKMAP))
        return;

    site->offset = (uintptr_t)address - module->l_addr;
    /* The loader has no name for the executable. */
    const char *path = *module->l_name ? module->l_name : "/proc/self/exe";
    if (*module->l_name || readlink(path, site->module, sizeof site->module - 1) < 0)
        snprintf(site->module, sizeof site->module, "%s", symbol.dli_fname);
    if (is_of_mpi4py(&symbol)) /* Cython's names would tell the user nothing */
        return;
    if (symbol.dli_sname)
        snprintf(site->function, sizeof site->function, "%s", symbol.dli_sname);
    call_site_find_source(path, call, site);
}
