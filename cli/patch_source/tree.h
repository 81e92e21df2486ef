/* The C and C++ files under a folder, and which of them can see a Portals type. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct text {
    char *bytes; /* malloc'ed, with a NUL after the last */
    size_t size;
};

struct source_file {
    char *path;       /* the folder as it was given, then `name` */
    const char *name; /* within the folder */
    struct text text;
    struct text mended; /* bytes is NULL while nothing is to change */
    bool is_link;
    bool is_cxx;
    bool uses_portals; /* by itself or through a header */
};

struct source_tree {
    struct source_file *files; /* sorted by name */
    size_t count;
};

/* Without the memory, the command ends. */
void *allocated(void *memory);

/* Functions that return false have printed why. */
bool text_read(const char *path, struct text *text);
bool source_tree_read(const char *folder, struct source_tree *tree);
void source_tree_free(struct source_tree *tree);

/* The file's text after its byte order mark, which Coccinelle cannot parse. Not a copy. */
struct text source_code(const struct source_file *file);

/* Writes the headers with Portals types that `file` reaches, each after those that it includes. */
void source_tree_write_headers(const struct source_tree *tree, const struct source_file *file,
                               FILE *out);

/* Stores every `mended` text. If one cannot be written, no file is changed. */
bool source_tree_store(const struct source_tree *tree);
