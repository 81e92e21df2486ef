#pragma once

/* It ends with an entry that has no name. */
extern const struct operation {
    const char *name;
    void (*run)(void);
} operations[];

/* Both are collective. The operations on files use `file_path`. */
void operations_begin(const char *file_path);
void operations_end(void);
