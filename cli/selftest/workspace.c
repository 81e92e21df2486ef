#include "cli/selftest/workspace.h"

#include "cli/support/cli.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char workspace_trial_name[] = "launch-trial";

/* Under another MPI's launcher, each rank finds itself alone. */
static const char trial_source[] =
    "#include <mpi.h>\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "int main(int argc, char **argv) {\n"
    "    int size, wanted = atoi(getenv(\"RANKS\"));\n"
    "    MPI_Init(&argc, &argv);\n"
    "    MPI_Comm_size(MPI_COMM_WORLD, &size);\n"
    "    MPI_Barrier(MPI_COMM_WORLD);\n"
    "    if (size == wanted) puts(\"PASS\");\n"
    "    else printf(\"FAIL: this rank is one of %d, not of %d\\n\", size, wanted);\n"
    "    return MPI_Finalize();\n"
    "}\n";

/* The ranks change folder, and not the launcher, whose options may hold relative paths. */
static const char starter_source[] = "#!/bin/sh\ncd \"${0%/*}\" && exec env \"$@\"\n";

char *workspace_path(const struct workspace *workspace, const char *name)
{
    return cli_format("%s/%s", workspace->folder, name);
}

static bool write_file(const struct workspace *workspace, const char *name, const char *text)
{
    char *path = workspace_path(workspace, name);
    FILE *file = fopen(path, "we");
    bool written = file && fputs(text, file) >= 0 && fchmod(fileno(file), S_IRWXU) == 0;
    written = file && fclose(file) == 0 && written;
    if (!written)
        cli_error("cannot write %s: %s", path, strerror(errno));
    free(path);
    return written;
}

/* Releases the command. */
static struct ending finish(const struct workspace *workspace, struct words *command,
                            unsigned limit)
{
    for (size_t i = 0; workspace->verbose && i < command->count; i++)
        fprintf(stderr, "%s %s%s", i ? "" : "+", command->at[i], command->at[i + 1] ? "" : "\n");
    const struct ending ending = command_finish(command, limit);
    if (workspace->verbose)
        fputs(ending.output, stderr);
    words_release(command);
    return ending;
}

struct ending workspace_build(const struct workspace *workspace, const char *name,
                              const char *source, const struct words *links)
{
    enum { COMPILER_SECONDS = 300 };
    struct words command = {0};
    words_add_all(&command, &workspace->compiler);
    /* GCC 4.8, on the oldest clusters, starts in C89. */
    words_add_split(&command, "-std=gnu11 -O1 -pthread -o");
    words_add_owned(&command, workspace_path(workspace, name));
    words_add(&command, source);
    words_add_all(&command, links);
    words_add(&command, "-lm");
    return finish(workspace, &command, COMPILER_SECONDS);
}

struct ending workspace_launch(const struct workspace *workspace, const char *name, unsigned ranks,
                               const struct words *environment, unsigned limit_seconds)
{
    struct words command = {0};
    words_add_all(&command, &workspace->launcher);
    words_add(&command, "-n");
    words_add_owned(&command, cli_format("%u", ranks));
    words_add_owned(&command, workspace_path(workspace, "start"));
    words_add_all(&command, environment);
    words_add_owned(&command, cli_format("./%s", name));
    return finish(workspace, &command, limit_seconds);
}

/* The user's own preloads stay. Ours may be among them, from the module file. */
char *workspace_preload(bool is_bare)
{
    const char *given = getenv("LD_PRELOAD");
    char *list = cli_format("%s", given ? given : ""), *rest = list;
    char *setting = cli_format("LD_PRELOAD=%s", is_bare ? "" : cli_library_path());
    for (const char *entry; (entry = strsep(&rest, ": "));)
        if (*entry && !strstr(entry, "libmpimend.so")) {
            char *longer = cli_format("%s:%s", setting, entry);
            free(setting);
            setting = longer;
        }
    free(list);
    return setting;
}

bool ending_is_pass(const struct ending *ending)
{
    return ending->status == 0 && strstr(ending->output, "PASS") && !strstr(ending->output, "FAIL");
}

static struct ending build_text(const struct workspace *workspace, const char *name,
                                const char *text)
{
    if (!write_file(workspace, "source.c", text))
        return (struct ending){.status = EXIT_FAILURE, .output = cli_format("%s", "")};
    char *source = workspace_path(workspace, "source.c");
    const struct ending ending = workspace_build(workspace, name, source, &(struct words){0});
    free(source);
    return ending;
}

bool workspace_has_header(const struct workspace *workspace, const char *header)
{
    char *text = cli_format("#include <%s>\nint main(void) { return 0; }\n", header);
    const struct ending ending = build_text(workspace, "header-trial", text);
    free(ending.output);
    free(text);
    return ending.status == 0;
}

static struct ending try_launcher(struct workspace *workspace, unsigned ranks)
{
    struct words environment = {0};
    words_add_owned(&environment, cli_format("RANKS=%u", ranks));
    words_add(&environment, "MPIMEND_REQUIRE=,");
    const struct ending ending = workspace_launch(workspace, workspace_trial_name, ranks,
                                                  &environment, workspace->limit_seconds);
    words_release(&environment);
    if (!ending_is_pass(&ending)) {
        workspace->ranks_refused = ranks;
        return ending;
    }
    workspace->ranks_started = ranks;
    if (ending.seconds > workspace->launch_seconds)
        workspace->launch_seconds = ending.seconds;
    return ending;
}

bool workspace_can_start(struct workspace *workspace, unsigned ranks)
{
    if (ranks > workspace->ranks_started &&
        (!workspace->ranks_refused || ranks < workspace->ranks_refused))
        free(try_launcher(workspace, ranks).output);
    return ranks <= workspace->ranks_started;
}

static bool make_folder(struct workspace *workspace, const char *parent)
{
    char *real = realpath(parent, NULL);
    char *folder = real ? cli_format("%s/mpimend-selftest.XXXXXX", real) : NULL;
    if (folder && mkdtemp(folder)) {
        workspace->folder = folder;
    } else {
        cli_error("cannot make a folder in %s: %s. Give --dir a folder that every node sees",
                  real ? real : parent, strerror(errno));
        free(folder);
    }
    free(real);
    return workspace->folder != NULL;
}

/* Releases the ending. */
static bool explain_unless(bool worked, struct ending ending, const char *tool, const char *problem)
{
    if (!worked && !signal_is_waiting()) {
        fputs(ending.output, stderr);
        cli_error("%s%s %s", tool, ending.timed_out ? " ran out of time, and" : "", problem);
    }
    free(ending.output);
    return worked;
}

bool workspace_open(struct workspace *workspace, const char *parent_folder)
{
    /* Open MPI 4 and 5 refuse more ranks than cores, and a reproducer has a handful. */
    setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 0);
    setenv("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe", 0);
    if (!make_folder(workspace, parent_folder) || !write_file(workspace, "start", starter_source))
        return false;

    struct ending ending = build_text(workspace, workspace_trial_name, trial_source);
    if (!explain_unless(ending.status == 0, ending, workspace->compiler.at[0],
                        "did not build an MPI program: give --cc the MPI's compiler wrapper"))
        return false;
    ending = try_launcher(workspace, 2);
    return explain_unless(ending_is_pass(&ending), ending, workspace->launcher.at[0],
                          "did not run a job of two ranks: give --launcher the one that belongs "
                          "to the compiler's MPI, and --dir a folder that every node sees");
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    if (remove(path) != 0)
        cli_error("cannot remove %s: %s", path, strerror(errno));
    return 0;
}

void workspace_close(struct workspace *workspace)
{
    enum { OPEN_FOLDERS = 8 };
    if (workspace->folder)
        nftw(workspace->folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(workspace->folder);
    words_release(&workspace->compiler);
    words_release(&workspace->launcher);
}
