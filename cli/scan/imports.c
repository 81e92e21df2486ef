#include "cli/scan/imports.h"

#include "shim/settings/settings.h"

#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* Each in turn takes its second group out of a name, which brings it nearer to the blocking C form
 * or to OpenSHMEM's generic. */
static const char *const reductions[] = {
    "^()(p)(mpi|shmem)",
    "^(mpi.*[^_])(_+)$",
    "^(mpi.*)(_large)$",
    "^(mpi.*)(_f08|_f08ts|_c)$",
    "^(mpi)(x)",
    "^(mpi_)(i)",
    "^(mpi_.*)(_init)$",
    "^(shmem_)(ctx_)",
    "^(shmem_)(([su]?(char|short|int[0-9]*|long|longlong)|float|double|longdouble|size|ptrdiff)_)",
};

static void add_forms(json_t *imports, const char *symbol, const regex_t *patterns)
{
    char *name = cli_format("%s", symbol);
    json_object_set_new(imports, name, json_null());
    for (size_t i = 0; i < COUNT_OF(reductions); i++) {
        regmatch_t groups[3];
        if (regexec(&patterns[i], name, COUNT_OF(groups), groups, 0) != 0)
            continue;
        const char *rest = name + groups[2].rm_eo;
        memmove(name + groups[2].rm_so, rest, strlen(rest) + 1);
        json_object_set_new(imports, name, json_null());
    }
    free(name);
}

void imports_add(json_t *imports, const struct elf_file *file, const char *file_name)
{
    /* The stack's own bindings import every call. */
    if (fnmatch("lib@(mpi[._]|mpich|mpifort|mpicxx|oshmem|open-|mca_|fabric|uc[cpt].)*", file_name,
                FNM_EXTMATCH) == 0)
        return;

    static regex_t patterns[COUNT_OF(reductions)];
    static size_t compiled;
    for (; compiled < COUNT_OF(reductions); compiled++)
        if (regcomp(&patterns[compiled], reductions[compiled], REG_EXTENDED | REG_ICASE) != 0)
            return;

    const char *name;
    for (size_t cursor = 0; (name = elf_file_next_import(file, &cursor));)
        if (fnmatch("?(p)@(mpi|shmem|fi|uc[pt]|start)?(x)_*", name, FNM_EXTMATCH | FNM_CASEFOLD) ==
            0)
            add_forms(imports, name, patterns);
}

bool imports_reach(json_t *imports, const struct fix *fix)
{
    struct setting_word call;
    for (const char *list = fix->calls ? fix->calls : ""; settings_list_next(&list, &call);)
        for (void *at = json_object_iter(imports); at; at = json_object_iter_next(imports, at))
            if (fnmatch(call.text, json_object_iter_key(at), FNM_CASEFOLD) == 0)
                return true;
    return false;
}
