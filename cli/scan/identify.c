#include "cli/scan/identify.h"

#include "cli/support/cli.h"
#include "shim/libraries/abi/mpi.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* Where the first group of a pattern starts in a short text, or NULL. */
static const char *match(const regex_t *pattern, const char *text)
{
    enum { LONGEST = 32 };
    regmatch_t groups[2];
    if (!text || strlen(text) > LONGEST || regexec(pattern, text, 2, groups, 0) != 0)
        return NULL;
    return text + groups[1].rm_so;
}

/* libfabric, UCX and Intel MPI keep their release in a string with no name, which may follow other
 * data with no NUL between. It is believed only where every string of that shape agrees. */
static const char network_shape[] = "^[^0-9.]*([12]\\.[0-9]+\\.[0-9]+)([a-z][a-z0-9.]*)?$";
static const char intel_shape[] = "^(20[0-9][0-9]\\.[0-9]+)$";

static const char *sole_release(const struct elf_file *file, const char *shape)
{
    regex_t pattern;
    if (regcomp(&pattern, shape, REG_EXTENDED))
        return NULL;
    const char *release = NULL, *text;
    bool agreed = true;
    for (size_t cursor = 0; agreed && (text = elf_file_next_text(file, &cursor));) {
        const char *found = match(&pattern, text);
        agreed = !found || !release || version_parse(found) == version_parse(release);
        release = found ? found : release;
    }
    regfree(&pattern);
    return agreed ? release : NULL;
}

static size_t count_texts(const struct elf_file *file, const char *part)
{
    size_t count = 0;
    const char *text;
    for (size_t cursor = 0; (text = elf_file_next_text(file, &cursor));)
        count += strstr(text, part) != NULL;
    return count;
}

/* MPICH 4.1 stopped exporting MPII_Version_string and MPII_Version_device. They are still the first
 * and fifth strings of one source file, which a compiler lays out forwards or backwards. */
static void describe_mpich(const struct elf_file *file, struct library *library, const char *name)
{
    enum { REACH = 4, WINDOW = 2 * REACH + 1 };
    regex_t pattern;
    if (regcomp(&pattern, "^([3-9]\\.[0-9]+(\\.[0-9]+)?)([a-z]+[0-9]*)?$", REG_EXTENDED))
        return;
    const char *window[WINDOW] = {0}, *version = NULL;
    size_t cursor = 0;
    do {
        memmove(window, window + 1, sizeof window - sizeof *window);
        window[WINDOW - 1] = elf_file_next_text(file, &cursor);
        const char *device = window[REACH];
        if (device && (strncmp(device, "ch3", 3) == 0 || strncmp(device, "ch4", 3) == 0))
            for (int distance = 1; distance <= REACH && !version; distance++)
                if (!(version = match(&pattern, window[REACH + distance])))
                    version = match(&pattern, window[REACH - distance]);
    } while (!version && (window[WINDOW - 1] || window[REACH]));
    regfree(&pattern);

    if (version) {
        char *banner =
            cli_format("%s Version: %s\n%s Device: %s\n", name, version, name, window[REACH]);
        mpi_describe(library, banner);
        free(banner);
    }
}

static void describe(struct library *library, enum library_kind kind, const char *name,
                     const char *version)
{
    library->kind = kind;
    library_set_version(library, version ? version : "");
    snprintf(library->title, sizeof library->title, "%s %s", name,
             version ? version : "of an unknown version");
}

/* Its banner is put together when it runs. */
static void describe_vendors(const struct elf_file *file, struct library *library)
{
    const char *device = NULL;
    for (size_t cursor = 0; (device = elf_file_next_text(file, &cursor));)
        if (strncmp(device, "ch3:", 4) == 0 || strncmp(device, "ch4:", 4) == 0)
            break;
    const bool is_intel = count_texts(file, "Intel(R) MPI Library");
    const char *name = is_intel                          ? "Intel(R) MPI Library"
                       : count_texts(file, "MVAPICH")    ? "MVAPICH"
                       : count_texts(file, "CRAY MPICH") ? "CRAY MPICH"
                                                         : "an MPI";
    const char *version = is_intel ? sole_release(file, intel_shape) : NULL;
    char *banner = cli_format("%s %s\nIts Device: %s\n", name,
                              version ? version : "of an unknown version", device ? device : "");
    mpi_describe(library, banner);
    free(banner);
    if (count_texts(file, "MVAPICH Version:"))
        describe_mpich(file, library, "MVAPICH");
}

static void describe_mpi(const struct elf_file *file, struct library *library)
{
    const char *open_mpi = elf_file_constant(file, "ompi_version_string");
    if (open_mpi) {
        open_mpi_describe(library, LIBRARY_OPEN_MPI, open_mpi);
        return;
    }
    describe(library, LIBRARY_UNKNOWN, "an MPI", NULL);
    /* MPICH's descendants have the same strings under a banner of their own. */
    if (count_texts(file, "MPICH Version:"))
        describe_mpich(file, library, "MPICH");
    else if (elf_file_defines(file, "MPIR_Dup_fn"))
        describe_vendors(file, library);
}

/* A program takes only the parts of a static MPI that it calls, and may have lost its symbols.
 * MPICH still shows by the hundreds of its parameters. */
static bool holds_static_mpi(const struct elf_file *file)
{
    enum { MANY = 100 };
    return elf_file_is_program(file) &&
           (elf_file_defines(file, "PMPI_Init") || elf_file_defines(file, "PMPI_Init_thread") ||
            count_texts(file, "MPIR_CVAR_") > MANY);
}

static const struct library_files *files_of(const struct library *library)
{
    return (const struct library_files *)library;
}

static const struct elf_file *file_that_defines(const struct library *library, const char *name)
{
    const struct library_files *files = files_of(library);
    if (elf_file_defines(&files->module->file, name))
        return &files->module->file;
    for (const struct module *module = files->process->modules; module; module = module->next)
        if (module->path && elf_file_defines(&module->file, name))
            return &module->file;
    return NULL;
}

static bool defines(const struct library *library, const char *name)
{
    return file_that_defines(library, name) != NULL;
}

static const void *variable(const struct library *library, const char *name, size_t size)
{
    const struct elf_file *file = file_that_defines(library, name);
    return file ? elf_file_variable(file, name, size) : NULL;
}

static bool binds_late(const struct library *library, const char *pattern)
{
    return elf_file_binds_late(&files_of(library)->module->file, pattern);
}

bool identify_module(struct library_files *files, enum api api)
{
    static const struct library_reader in_files = {defines, variable, binds_late};
    const struct elf_file *file = &files->module->file;
    struct library *const library = &files->library;
    const char *anchor = api_facts(api)->anchor;
    if (!elf_file_defines(file, anchor) && !(api == API_MPI && holds_static_mpi(file)))
        return false;

    *library = (struct library){.api = api, .reader = &in_files};
    switch (api) {
    case API_OPAL:
        open_mpi_describe(library, LIBRARY_OPAL, elf_file_constant(file, anchor));
        break;
    case API_SHMEM:
        open_mpi_describe(library, LIBRARY_OSHMEM, elf_file_constant(file, anchor));
        break;
    case API_FABRIC:
        describe(library, LIBRARY_LIBFABRIC, "libfabric", sole_release(file, network_shape));
        break;
    case API_UCP:
        describe(library, LIBRARY_UCP, "UCX", sole_release(file, network_shape));
        break;
    case API_UCT:
        describe(library, LIBRARY_UCT, "UCX's", "transports");
        break;
    default:
        describe_mpi(file, library);
        if (!library_is_known(library))
            library->record = stack_record_find(files->module->real_path);
    }
    return true;
}

const char *why_unreachable(const char *path)
{
    struct elf_file file;
    if (elf_file_open(&file, path))
        return NULL;
    const char *obstacle = elf_file_why_no_preload(&file);
    if (!obstacle && holds_static_mpi(&file))
        obstacle = "its MPI is linked in statically";
    elf_file_close(&file);
    return obstacle;
}
