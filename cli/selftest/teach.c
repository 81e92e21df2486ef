#include "cli/selftest/teach.h"

#include "cli/scan/survey.h"
#include "cli/selftest/deep.h"
#include "shim/catalogue/registry.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static struct survey survey_trial(const struct workspace *workspace,
                                  const struct found_library **mpi)
{
    char *program = workspace_path(workspace, workspace_trial_name);
    struct survey survey = survey_make("", program);
    for (*mpi = survey.libraries; *mpi && (*mpi)->library.api != API_MPI;)
        *mpi = (*mpi)->next;
    survey.target = "";
    free(program);
    return survey;
}

bool teach_is_possible(const struct workspace *workspace)
{
    const struct found_library *mpi;
    struct survey survey = survey_trial(workspace, &mpi);
    const bool is_possible = mpi && !library_is_known(&mpi->library);
    if (!mpi)
        cli_error("cannot write a record: the compiler's programs show no shared MPI library");
    else if (!is_possible)
        cli_error(
            "mpimend knows %s, and reads no record for it; use toggles for what it gets wrong",
            mpi->library.title);
    survey_release(&survey);
    return is_possible;
}

/* A fix that this run has not tried stays as the old record has it. */
static bool is_needed(size_t index, const enum result *results, const struct stack_record *old)
{
    const struct fix *fix = all_fixes[index];
    if (results[index] <= RESULT_NOT_RUN)
        return stack_record_has(old, fix->id);
    return fix_api(fix) == API_MPI && !fix->opt_in &&
           (results[index] == RESULT_MENDED || results[index] == RESULT_NEEDS_TOGGLE);
}

static char *folder_of(const char *path)
{
    char *copy = cli_format("%s", path), *folder = cli_format("%s", dirname(copy));
    free(copy);
    return folder;
}

static void make_folders(const char *folder)
{
    char *parent = folder_of(folder);
    if (access(parent, F_OK) != 0 && strcmp(parent, folder) != 0)
        make_folders(parent);
    mkdir(folder, 0755);
    free(parent);
}

static struct job_text place_for(const char *build)
{
    const struct job_text site = stack_record_path(OF_SITE, build),
                          own = stack_record_path(OF_USER, build);
    char *folder = folder_of(site.text);
    const bool is_site = access(folder, W_OK) == 0 && access(own.text, F_OK) != 0;
    free(folder);
    return is_site || !*own.text ? site : own;
}

static void print_record(FILE *file, const struct found_library *mpi, const enum result *results,
                         const char *build, const struct deep_choices *deep)
{
    fprintf(file,
            "# The fixes that this build of an MPI needs, from `mpimend selftest --write`.\n"
            "# Each cured its fault, and together they harmed none of %u cases of seed %u.\n"
            "format=%d\nlibrary=%s\nbuild=%s\n",
            deep->cases, deep->seed, STACK_RECORD_FORMAT, mpi->library.title, build);
    for (size_t i = 0; all_fixes[i]; i++)
        if (is_needed(i, results, mpi->library.record))
            fprintf(file, "fix=%s\n", all_fixes[i]->id);
    fputs("end=yes\n", file);
}

/* A job that starts meanwhile reads the old record or the new one. */
static bool write_record(const struct found_library *mpi, const enum result *results,
                         const struct deep_choices *deep)
{
    const struct build_name build = build_name_of(mpi->path);
    if (!*build.text) {
        cli_error("cannot read %s", mpi->path);
        return false;
    }
    const struct job_text path = place_for(build.text);
    char *folder = folder_of(path.text), *draft = cli_format("%s.XXXXXX", path.text);
    make_folders(folder);
    const int descriptor = mkstemp(draft);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (file)
        print_record(file, mpi, results, build.text, deep);
    const bool is_written = file && fchmod(descriptor, 0644) == 0 && fflush(file) == 0 &&
                            fsync(descriptor) == 0 && rename(draft, path.text) == 0;
    if (is_written) {
        printf("Wrote %s\n", path.text);
    } else {
        cli_error("cannot write %s: %s", path.text, strerror(errno));
        unlink(draft);
    }
    if (file)
        fclose(file);
    free(draft);
    free(folder);
    return is_written;
}

int teach(struct workspace *workspace, const enum result *results, struct deep_choices *deep)
{
    const struct found_library *mpi;
    struct survey survey = survey_trial(workspace, &mpi);
    size_t count = 0;
    for (size_t i = 0; all_fixes[i]; i++) {
        const bool needed = is_needed(i, results, mpi->library.record);
        if (needed || stack_record_has(mpi->library.record, all_fixes[i]->id))
            setenv(toggle_name(all_fixes[i]->id).text, needed ? "on" : "off", 1);
        count += needed;
    }
    printf("\nThis library needs %zu fix%s. Random programs now look for any harm from that.\n",
           count, count == 1 ? "" : "es");
    fflush(stdout);
    deep->stack = mpi->library.title;
    deep->ids = (char *const[]){NULL};
    deep->harms_only = true;
    int status = deep_selftest(deep, workspace);
    if (status != EXIT_SUCCESS)
        cli_error("no record was written%s",
                  status == EXIT_FAILURE ? ", as the fixes harm a correct program; name only those "
                                           "that you want, as IDs"
                                         : "");
    else if (!write_record(mpi, results, deep))
        status = EXIT_USAGE;
    deep->ids = NULL;
    survey_release(&survey);
    return status;
}
