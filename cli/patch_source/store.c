/* Stores mended files: all are written beside their originals before any takes its place. */
#include "cli/patch_source/tree.h"
#include "cli/support/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fill(int fd, const struct text *text, const struct stat *original)
{
    FILE *out = fdopen(fd, "w");
    if (!out) {
        close(fd);
        return false;
    }
    /* Only root may give a file away; for anyone else it becomes theirs, as with an editor. */
    bool ok = (fchown(fd, original->st_uid, original->st_gid) == 0 || errno == EPERM) &&
              fchmod(fd, original->st_mode & ALLPERMS) == 0 &&
              fwrite(text->bytes, 1, text->size, out) == text->size && fflush(out) == 0 &&
              fsync(fd) == 0;
    return fclose(out) == 0 && ok;
}

/* Returns the path of the draft, or NULL. */
static char *write_draft(const struct source_file *file)
{
    int folder_length = (int)(strrchr(file->path, '/') - file->path);
    char *draft = cli_format("%.*s/.mpimend-XXXXXX", folder_length, file->path);
    struct stat original;
    bool writable = access(file->path, W_OK) == 0 && stat(file->path, &original) == 0;
    int fd = writable ? mkstemp(draft) : -1;
    if (fd >= 0 && fill(fd, &file->mended, &original))
        return draft;
    cli_error("cannot write %s%s: %s", writable && fd < 0 ? "in the folder of " : "", file->path,
              strerror(errno));
    if (fd >= 0)
        unlink(draft);
    free(draft);
    return NULL;
}

bool source_tree_store(const struct source_tree *tree)
{
    char **drafts = allocated(calloc(tree->count + 1, sizeof *drafts));
    bool ok = true;
    for (size_t i = 0; i < tree->count; i++)
        if (tree->files[i].mended.bytes && !(drafts[i] = write_draft(&tree->files[i])))
            ok = false;
    if (!ok)
        cli_error("no file was changed");

    for (size_t i = 0; i < tree->count; i++) {
        if (!drafts[i])
            continue;
        if (ok && rename(drafts[i], tree->files[i].path) != 0) {
            cli_error("cannot replace %s: %s; only the files before it were mended",
                      tree->files[i].path, strerror(errno));
            ok = false;
        }
        if (!ok)
            unlink(drafts[i]);
        free(drafts[i]);
    }
    free(drafts);
    return ok;
}
