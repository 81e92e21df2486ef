#include "cli/scan/process.h"

#include "cli/scan/cache.h"
#include "cli/scan/tree.h"
#include "cli/support/cli.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

static const char system_folders[] = "/usr/lib/x86_64-linux-gnu:/lib/x86_64-linux-gnu:"
                                     "/usr/lib/aarch64-linux-gnu:/lib/aarch64-linux-gnu:"
                                     "/usr/lib/powerpc64le-linux-gnu:/lib/powerpc64le-linux-gnu:"
                                     "/lib64:/usr/lib64:/lib:/usr/lib";

static const char *open_module(const struct process *process, struct module *module,
                               const char *path)
{
    char *real = tree_resolve(process->root, path);
    const char *problem = real ? elf_file_open(&module->file, real) : strerror(errno);
    if (!problem && (problem = elf_file_why_foreign(&module->file)))
        elf_file_close(&module->file);
    if (!problem) {
        module->path = cli_format("%s", path);
        module->real_path = cli_format("%s", real + strlen(process->root));
    }
    free(real);
    return problem;
}

static char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? cli_format("%.*s", (int)(slash - path), path) : cli_format(".");
}

/* A program's $ORIGIN is where its links lead. A library's is where it was found. */
static char *expand_origin(const char *folder, const struct module *owner)
{
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        if (strncmp(folder, spellings[i], strlen(spellings[i])) != 0)
            continue;
        char *origin = folder_of(owner->needed_by ? owner->path : owner->real_path);
        char *expanded = cli_format("%s%s", origin, folder + strlen(spellings[i]));
        free(origin);
        return expanded;
    }
    return cli_format("%s", *folder ? folder : ".");
}

static bool search_folders(const struct process *process, struct module *module,
                           const char *folders, const struct module *owner)
{
    if (!folders || !*folders)
        return false;
    char *list = cli_format("%s", folders), *rest = list;
    while (rest && !module->path) {
        char *folder = expand_origin(strsep(&rest, ":"), owner);
        char *path = cli_format("%s/%s", folder, module->name);
        open_module(process, module, path);
        free(path);
        free(folder);
    }
    free(list);
    return module->path != NULL;
}

static bool search_cache(const struct process *process, struct module *module)
{
    struct loader_cache cache = loader_cache_open(process->root);
    size_t cursor = 0;
    const char *path;
    while (!module->path && (path = loader_cache_next(&cache, module->name, &cursor)))
        open_module(process, module, path);
    loader_cache_close(&cache);
    return module->path != NULL;
}

static const char *runpath_of(const struct module *module)
{
    return elf_file_dynamic(&module->file, DT_RUNPATH, 0);
}

/* An RPATH serves all that is loaded below its owner, unless a RUNPATH overrules it. */
static bool search_rpaths(const struct process *process, struct module *module)
{
    if (runpath_of(module->needed_by))
        return false;
    for (const struct module *owner = module->needed_by; owner; owner = owner->needed_by)
        if (!runpath_of(owner) &&
            search_folders(process, module, elf_file_dynamic(&owner->file, DT_RPATH, 0), owner))
            return true;
    return false;
}

static bool search(const struct process *process, struct module *module)
{
    const struct module *parent = module->needed_by;
    const char *users_folders =
        process->modules->file.is_privileged ? NULL : getenv("LD_LIBRARY_PATH");
    if (strchr(module->name, '/'))
        return open_module(process, module, module->name) == NULL;
    return search_rpaths(process, module) ||
           search_folders(process, module, users_folders, process->modules) ||
           search_folders(process, module, runpath_of(parent), parent) ||
           search_cache(process, module) || search_folders(process, module, system_folders, parent);
}

static struct module *append_module(struct process *process, const char *name,
                                    const struct module *needed_by)
{
    struct module *module = cli_allocate(sizeof *module);
    module->name = cli_format("%s", name);
    module->needed_by = needed_by;
    module->is_optional = needed_by && needed_by->is_optional;
    LL_APPEND(process->modules, module);
    return module;
}

static bool is_loaded(const struct process *process, const char *name)
{
    for (const struct module *module = process->modules; module; module = module->next) {
        const char *soname = module->path ? elf_file_dynamic(&module->file, DT_SONAME, 0) : NULL;
        if (strcmp(module->name, name) == 0 || (soname && strcmp(soname, name) == 0))
            return true;
    }
    return false;
}

/* Breadth first, from this module to the end of the growing list. */
static void load_needs(struct process *process, const struct module *module)
{
    for (; module; module = module->next) {
        const char *name;
        for (size_t i = 0; module->path && (name = elf_file_dynamic(&module->file, DT_NEEDED, i));
             i++)
            if (!is_loaded(process, name))
                search(process, append_module(process, name, module));
    }
}

static int is_network_component(const struct dirent *entry)
{
    return fnmatch("mca_@(btl|mtl|osc|pml)_@(ucx|uct|ofi).so", entry->d_name, FNM_EXTMATCH) == 0;
}

static void load_components_in(struct process *process, const struct module *libmpi,
                               const char *folder)
{
    char *real = tree_resolve(process->root, folder);
    struct dirent **entries = NULL;
    const int count = real ? scandir(real, &entries, is_network_component, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char *path = cli_format("%s/%s", folder, entries[i]->d_name);
        struct module *component = append_module(process, path, libmpi);
        component->is_optional = true;
        search(process, component);
        load_needs(process, component);
        free(path);
        free(entries[i]);
    }
    free(entries);
    free(real);
}

/* Open MPI before 5.0 reaches UCX and libfabric only through components that it opens later. */
static void load_components(struct process *process, const struct module *libmpi)
{
    static const char *const places[] = {"openmpi", "openmpi/lib/openmpi3" /* Debian's */};
    char *home = folder_of(libmpi->real_path);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *folder = cli_format("%s/%s", home, places[i]);
        load_components_in(process, libmpi, folder);
        free(folder);
    }
    free(home);
}

const char *process_load(struct process *process, const char *root, const char *path)
{
    *process = (struct process){.root = root};
    struct module *program = append_module(process, path, NULL);
    const char *problem = open_module(process, program, path);
    if (problem)
        return problem;

    load_needs(process, program);
    for (const struct module *module = program; module && !module->is_optional;
         module = module->next)
        if (module->path && elf_file_defines(&module->file, "ompi_version_string"))
            load_components(process, module);
    return NULL;
}

void process_release(struct process *process)
{
    while (process->modules) {
        struct module *module = process->modules;
        process->modules = module->next;
        elf_file_close(&module->file);
        free(module->name);
        free(module->path);
        free(module->real_path);
        free(module);
    }
}
