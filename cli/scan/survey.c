#include "cli/scan/survey.h"

#include "cli/scan/identify.h"
#include "cli/scan/imports.h"
#include "cli/scan/process.h"
#include "cli/scan/tree.h"
#include "shim/catalogue/registry.h"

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

static struct judgement *judge_all(const struct library *library, bool is_unreachable)
{
    struct judgement *judgements = cli_allocate(count_fixes() * sizeof *judgements);
    for (size_t i = 0; all_fixes[i]; i++) {
        judgements[i] = fix_judge(all_fixes[i], library, fault_presence(all_fixes[i], library));
        if (is_unreachable)
            judgements[i] = judgement_refused(judgements[i], OBSTACLE_UNREACHABLE,
                                              "no preload reaches this program's calls");
    }
    return judgements;
}

static void add_library(struct survey *survey, const struct library_files *files,
                        bool is_unreachable)
{
    const struct module *module = files->module;
    struct found_library **end = &survey->libraries;
    for (; *end; end = &(*end)->next)
        if ((*end)->library.api == files->library.api &&
            strcmp((*end)->path, module->real_path) == 0) {
            (*end)->is_optional = (*end)->is_optional && module->is_optional;
            return;
        }
    *end = cli_allocate(sizeof **end);
    **end = (struct found_library){.library = files->library,
                                   .path = cli_format("%s", module->real_path),
                                   .is_optional = module->is_optional,
                                   .judgements = judge_all(&files->library, is_unreachable)};
    (*end)->library.reader = NULL;
}

static void add_libraries(struct survey *survey, const struct process *process,
                          const struct module *module, bool is_unreachable)
{
    const bool is_static = elf_file_is_program(&module->file) && !module->needed_by;
    for (enum api api = 0; api < API_COUNT; api++) {
        struct library_files found = {.process = process, .module = module};
        if (!identify_module(&found, api))
            continue;
        add_library(survey, &found, is_unreachable || is_static);
        if (is_static)
            add_note(&survey->warnings,
                     cli_format("%s is linked in statically, where no preload can reach it: link "
                                "the program with the shared library",
                                api_facts(api)->name));
        else if (found.library.record)
            add_note(&survey->warnings,
                     cli_format("mpimend does not know the release %s. It knows only the faults in "
                                "the record %s",
                                module->real_path, found.library.record->path.text));
        else if (found.library.vendor)
            add_note(&survey->warnings,
                     cli_format("mpimend knows %s only from tests on one host. `mpimend selftest "
                                "--write` finds and records any faults that your network adds",
                                found.library.title));
        else if (!library_is_known(&found.library))
            add_note(
                &survey->warnings,
                cli_format("this is not a release that mpimend knows, so it is passed through: "
                           "%s. `mpimend selftest` shows which faults it has%s",
                           module->real_path, api == API_MPI ? ", and --write records them" : ""));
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
    survey->is_program = !problem && elf_file_is_program(&process.modules->file);

    for (const struct module *module = process.modules; module && !problem; module = module->next) {
        if (module->path) {
            add_libraries(survey, &process, module, obstacle != NULL);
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
    struct survey survey = {.root = root, .target = target, .imports = json_object()};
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
        free(found->judgements);
        free(found->library.record);
        free(found);
    }
    for (struct note *note = survey->warnings, *next; note; note = next) {
        next = note->next;
        free(note->text);
        free(note);
    }
    json_decref(survey->imports);
}
