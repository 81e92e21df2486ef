/* Paths inside a container's tree. `root` is its real path, or "" for this machine's own. */
#pragma once

/* The real path on this machine of a path in the tree, whose links never lead out of it.
 * A new string, or NULL with errno set. */
char *tree_resolve(const char *root, const char *path);
