/* mpimend patch-source: mends, in a source tree, what no preload can reach. */
#include "cli/patch_source/spatch.h"
#include "cli/patch_source/tree.h"
#include "cli/support/cli.h"

#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { ALL_MENDED = 0, SOME_LEFT = 1, TROUBLE = EXIT_USAGE };

static const char usage[] =
    "usage: mpimend patch-source [--apply] DIR\n"
    "\n"
    "Rewrites == and != on Portals 4 handles as PtlHandleIsEqual, in the C and C++\n"
    "files under DIR. Prints a diff for `patch -p1 -d DIR` and changes nothing.\n"
    "\n"
    "  --apply   change the files too\n"
    "\n"
    "Exit status: 0 all is mended, 1 the places listed on stderr are left, 2 error.\n";

static const int stop_signals[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};

struct tally {
    size_t examined, mended, left;
};

static bool asked_to_stop(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (sigismember(&pending, stop_signals[i]))
            return true;
    return false;
}

static bool links_into(const struct source_tree *tree, const struct source_file *link)
{
    char *target = realpath(link->path, NULL);
    bool found = false;
    for (size_t i = 0; target && !found && i < tree->count; i++) {
        char *path = tree->files[i].is_link ? NULL : realpath(tree->files[i].path, NULL);
        found = path && strcmp(path, target) == 0;
        free(path);
    }
    free(target);
    return found;
}

static bool examine(const struct spatch *spatch, const struct source_tree *tree,
                    struct source_file *file, struct tally *tally)
{
    struct text left = {0};
    bool ok = spatch_mend(spatch, tree, file, &left);
    tally->examined++;
    for (char *rest = left.bytes, *line; ok && (line = strsep(&rest, "\n")) && *line;) {
        cli_error("%s:%s", file->path, line);
        tally->left++;
    }
    free(left.bytes);
    if (!ok || !file->mended.bytes)
        return ok;
    if (file->is_link) {
        cli_error("%s: needs mending, but is a link that leads out of the tree", file->path);
        free(file->mended.bytes);
        file->mended.bytes = NULL;
        tally->left++;
        return true;
    }
    tally->mended++;
    return spatch_print_diff(spatch, file);
}

static bool examine_all(const struct source_tree *tree, struct tally *tally)
{
    struct spatch spatch;
    bool ok = spatch_open(&spatch);
    for (size_t i = 0; ok && i < tree->count; i++) {
        struct source_file *file = &tree->files[i];
        if (file->uses_portals && !(file->is_link && links_into(tree, file)))
            ok = examine(&spatch, tree, file, tally) && !asked_to_stop();
    }
    spatch_close(&spatch);
    if (ok && (fflush(stdout) != 0 || ferror(stdout))) {
        cli_error("cannot print the diff: %s; no file was changed", strerror(errno));
        ok = false;
    }
    return ok;
}

static int patch_tree(const struct source_tree *tree, bool apply)
{
    /* A signal waits until the scratch folder is gone, and until all files or none are stored. */
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        struct sigaction action;
        if (sigaction(stop_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, stop_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &held, &before);
    struct tally tally = {0};
    bool ok = examine_all(tree, &tally) && (!apply || source_tree_store(tree));
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (!ok)
        return TROUBLE;

    cli_error("files that use Portals: %zu, %s: %zu; places left to mend by hand: %zu",
              tally.examined, apply ? "mended" : "to be mended by --apply", tally.mended,
              tally.left);
    return tally.left ? SOME_LEFT : ALL_MENDED;
}

int command_patch_source(int argc, char **argv)
{
    static const struct option options[] = {
        {"apply", no_argument, NULL, 'a'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool apply = false;
    for (int option; (option = getopt_long(argc, argv, ":h", options, NULL)) != -1;) {
        if (option == 'h') {
            fputs(usage, stdout);
            return EXIT_SUCCESS;
        }
        if (option != 'a')
            return cli_option_error(option, argv);
        apply = true;
    }
    if (argc - optind != 1)
        return cli_usage_error(argv[0], "name one folder");
    struct source_tree tree;
    int status = source_tree_read(argv[optind], &tree) ? patch_tree(&tree, apply) : TROUBLE;
    source_tree_free(&tree);
    return status;
}
