/* The calls that a program makes, as a set of names: the keys of a JSON object. */
#pragma once

#include "cli/scan/elf_file.h"
#include "cli/support/cli.h"

/* Those of a program or one of its libraries, under each name by which a row may know them. */
void imports_add(json_t *imports, const struct elf_file *file, const char *file_name);

bool imports_reach(json_t *imports, const struct fix *fix);
