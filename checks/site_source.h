#pragma once

#include "checks/site.h"

/* Adds the function, file and line that the binary at `path` has for the site's offset. Adds
 * nothing on a node without libdw. */
void site_find_source(const char *path, const char *call, struct site *site);
