/* Runs the semantic patch, and diff, on one file at a time. spatch pastes file
 * names into shell lines, so it only ever sees copies, under fixed names, in a
 * scratch folder. Functions that return false have printed why. */
#pragma once

#include "cli/patch_source/tree.h"

struct spatch {
    char *folder;
    struct text portals_types;
};

/* Needs spatch_close even if it fails. */
bool spatch_open(struct spatch *spatch);
void spatch_close(struct spatch *spatch);

/* Sets file->mended if the patch changes the file. `left` gets a line
 * "LINE: reason" for each place that it leaves to a person. */
bool spatch_mend(const struct spatch *spatch, const struct source_tree *tree,
                 struct source_file *file, struct text *left);

/* Prints, for `patch -p1`, what spatch_mend changed. */
bool spatch_print_diff(const struct spatch *spatch, const struct source_file *file);
