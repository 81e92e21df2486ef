#include "cli/scan/survey.h"

#include "cli/scan/identify.h"
#include "cli/scan/imports.h"
#include "cli/scan/process.h"
#include "cli/scan/tree.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool name_matches(const char *pattern, const char *path)
{
    return fnmatch(pattern, basename(path), FNM_EXTMATCH) == 0;
}

/* Takes the text over. */
static void add_note(struct note **notes, char *text)
{
    for (; *notes; notes = &(*notes)->next)
        if (strcmp((*notes)->text, text) == 0) {
            free(text);
            return;
        }
    *notes = cli_allocate(sizeof **notes);
    (*notes)->text = text;
}

enum presence fault_presence(const struct fix *fix, const struct library *library)
{
    if (fix->scope == SCOPE_SOURCE || !fix_affects(fix, library))
        return FAULT_ABSENT;
    /* A probe calls the library, and a scan runs nothing. */
    return fix->probe ? FAULT_POSSIBLE : FAULT_PRESENT;
}

static void add_library(struct survey *survey, struct found_library found, const char *path)
{
    struct found_library **end = &survey->libraries;
    for (; *end; end = &(*end)->next)
        if ((*end)->library.api == found.library.api && strcmp((*end)->path, path) == 0) {
            (*end)->is_optional = (*end)->is_optional && found.is_optional;
            return;
        }
    found.path = cli_format("%s", path);
    *end = cli_allocate(sizeof found);
    **end = found;
}

static void add_libraries(struct survey *survey, const struct module *module, bool is_unreachable)
{
    const bool is_static = elf_file_is_program(&module->file) && !module->needed_by;
    for (enum api api = 0; api < API_COUNT; api++) {
        struct found_library found = {.is_optional = module->is_optional,
                                      .is_unreachable = is_unreachable || is_static};
        if (!identify_file(&module->file, api, &found.library))
            continue;
        add_library(survey, found, module->real_path);
        if (is_static)
            add_note(&survey->warnings,
                     cli_format("%s is linked in statically, where no preload can reach it: link "
                                "the program with the shared library",
                                api_facts(api)->name));
        else if (!library_is_known(&found.library))
            add_note(&survey->warnings,
                     cli_format("%s is not a release that mpimend knows, and is passed through: "
                                "`mpimend selftest` shows which faults it has",
                                module->real_path));
        survey->is_incomplete |= !library_is_known(&found.library);
    }
}

static const char *add_file(struct survey *survey, const char *root, const char *path)
{
    struct process process;
    const char *problem = process_load(&process, root, path);
    const char *obstacle = problem ? NULL : elf_file_why_no_preload(&process.modules->file);
    if (obstacle)
        add_note(&survey->warnings, cli_format("%s", obstacle));

    for (const struct module *module = process.modules; module && !problem; module = module->next) {
        if (module->path) {
            add_libraries(survey, module, obstacle != NULL);
            if (!module->is_optional)
                imports_add(survey->imports, &module->file, basename(module->real_path));
        } else if (!module->is_optional) {
            add_note(&survey->warnings,
                     cli_format("%s is needed, and no usable file of that name is on the loader's "
                                "path: scan with the job's own modules and LD_LIBRARY_PATH",
                                module->name));
            survey->is_incomplete = true;
        }
    }
    process_release(&process);
    return problem;
}

static void add_entry(struct survey *survey, const char *root, const FTSENT *entry)
{
    const char *path = entry->fts_path + strlen(root), *problem = NULL;
    if (entry->fts_info == FTS_DNR)
        problem = strerror(entry->fts_errno);
    else if (entry->fts_info == FTS_F &&
             name_matches("lib@(mpi|mpi_abi|mpich|oshmem|fabric|ucp)?(-*).so*(.+([0-9]))", path))
        problem = add_file(survey, root, path);
    if (problem) {
        add_note(&survey->warnings, cli_format("%s was left out: %s", path, problem));
        survey->is_incomplete = true;
    }
}

static int by_name(const FTSENT **one, const FTSENT **other)
{
    return strcmp((*one)->fts_name, (*other)->fts_name);
}

static void add_folder(struct survey *survey, const char *root, char *folder)
{
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
    if (!walk) {
        survey->error = strerror(errno);
        return;
    }
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (fnmatch("/@(proc|sys|dev)", entry->fts_path + strlen(root), FNM_EXTMATCH) == 0)
            fts_set(walk, entry, FTS_SKIP);
        else
            add_entry(survey, root, entry);
    }
    fts_close(walk);

    const bool is_whole_tree = strcmp(folder, root) == 0;
    if (!survey->libraries && !survey->warnings && !is_whole_tree)
        survey->error = "it is a folder with no shared MPI, OpenSHMEM, libfabric or UCX library in "
                        "it: name a program, or a stack's prefix";
}

struct survey survey_make(const char *root, const char *target)
{
    struct survey survey = {.target = target, .imports = json_object()};
    struct stat status;
    char *real = tree_resolve(root, target);
    if (real && stat(real, &status) == 0 && S_ISDIR(status.st_mode))
        add_folder(&survey, root, real);
    else
        survey.error = add_file(&survey, root, target);
    free(real);
    return survey;
}

void survey_release(struct survey *survey)
{
    for (struct found_library *found = survey->libraries, *next; found; found = next) {
        next = found->next;
        free(found->path);
        free(found);
    }
    for (struct note *note = survey->warnings, *next; note; note = next) {
        next = note->next;
        free(note->text);
        free(note);
    }
    json_decref(survey->imports);
}
