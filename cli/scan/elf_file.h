/* An ELF file, read as data. Nothing here loads or runs it. */
#pragma once

#include "shim/support/base.h"

#include <gelf.h>

struct elf_file {
    Elf *elf;
    GElf_Ehdr header;
    bool is_privileged; /* a program that is setuid or setgid, or has capabilities */
};

/* Returns NULL, or why the file cannot be read. */
const char *elf_file_open(struct elf_file *file, const char *path);
void elf_file_close(struct elf_file *file);

/* NULL if one process could hold both this file and mpimend's own library, or else why not. */
const char *elf_file_why_foreign(const struct elf_file *file);

bool elf_file_is_program(const struct elf_file *file);

/* NULL, or why this program would not take our preload. */
const char *elf_file_why_no_preload(const struct elf_file *file);

/* The string of the dynamic section's nth entry with this tag, such as DT_NEEDED, or NULL. */
const char *elf_file_dynamic(const struct elf_file *file, GElf_Sxword tag, size_t nth);

/* Whether a library exports the symbol, or a program holds it. A copy relocation does not count. */
bool elf_file_defines(const struct elf_file *file, const char *name);

/* The text of a `const char name[]` that the file defines, or NULL. */
const char *elf_file_constant(const struct elf_file *file, const char *name);

/* The first value of a variable that the file defines, or NULL if it has fewer bytes. */
const void *elf_file_variable(const struct elf_file *file, const char *name, size_t size);

/* As object_binds_late. */
bool elf_file_binds_late(const struct elf_file *file, const char *pattern);

/* Each function that the file takes from another. Start with *cursor at 0; NULL ends. */
const char *elf_file_next_import(const struct elf_file *file, size_t *cursor);

/* Each run of bytes that ends in a NUL in the read-only data, in the same manner. */
const char *elf_file_next_text(const struct elf_file *file, size_t *cursor);
