#include "cli/scan/tree.h"

#include "cli/support/cli.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct walk {
    char done[PATH_MAX];
    size_t root_length;
    int links;
};

static bool fail_with(int error)
{
    errno = error;
    return false;
}

static void step_up(struct walk *walk)
{
    char *slash = strrchr(walk->done + walk->root_length, '/');
    if (slash)
        *slash = '\0';
}

static bool follow(struct walk *walk, const char *path);

static bool step_down(struct walk *walk, const char *name, size_t length)
{
    const size_t used = strlen(walk->done);
    if (used + 1 + length >= sizeof walk->done)
        return fail_with(ENAMETOOLONG);
    sprintf(walk->done + used, "/%.*s", (int)length, name);

    char target[PATH_MAX] = "";
    if (readlink(walk->done, target, sizeof target - 1) < 0)
        return errno == EINVAL;
    if (++walk->links > MOST_LINKS)
        return fail_with(ELOOP);
    walk->done[target[0] == '/' ? walk->root_length : used] = '\0';
    return follow(walk, target);
}

static bool follow(struct walk *walk, const char *path)
{
    while (*(path += strspn(path, "/"))) {
        const size_t length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0)
            step_up(walk);
        else if ((length > 1 || *path != '.') && !step_down(walk, path, length))
            return false;
        path += length;
    }
    return true;
}

char *tree_resolve(const char *root, const char *path)
{
    if (!*root)
        return realpath(path, NULL);

    /* openat2's RESOLVE_IN_ROOT does this, but needs Linux 5.6. */
    struct walk walk = {.root_length = strlen(root)};
    snprintf(walk.done, sizeof walk.done, "%s", root);
    return follow(&walk, path) ? cli_format("%s", walk.done) : NULL;
}
