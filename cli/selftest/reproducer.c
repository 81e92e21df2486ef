#include "cli/selftest/reproducer.h"

#include "cli/support/cli.h"
#include "shim/catalogue/registry.h"
#include "shim/settings/site_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

const struct family_facts families[FAMILY_COUNT] = {
    [FAMILY_UCX] = {"ucp/api/ucp.h", NULL},
    [FAMILY_FABRIC] = {"rdma/fabric.h", "-lfabric"},
    [FAMILY_MPI] = {"mpi.h", NULL},
    [FAMILY_SHMEM] = {"shmem.h", "-loshmem"},
};

unsigned positive_number(const char *text)
{
    char *end;
    const long number = strtol(text, &end, 10);
    return !*end && number > 0 && number <= 1000000 ? (unsigned)number : 0;
}

static void add_plain_words(struct words *words, char *text)
{
    for (const char *word; (word = strsep(&text, " "));)
        if (*word)
            words_add(words, word);
}

static void read_key(struct reproducer *reproducer, const char *key, char *value)
{
    if (strcmp(key, "fix") == 0)
        reproducer->fix = registry_find(value);
    else if (strcmp(key, "ranks") == 0)
        reproducer->ranks = positive_number(value);
    else if (strcmp(key, "tries") == 0)
        reproducer->tries = positive_number(value);
    else if (strcmp(key, "seconds") == 0)
        reproducer->hang_seconds = positive_number(value);
    else if (strcmp(key, "environment") == 0)
        add_plain_words(&reproducer->environment, value);
    else if (strcmp(key, "links") == 0)
        add_plain_words(&reproducer->links, value);
}

static void read_head(struct reproducer *reproducer, FILE *file)
{
    char *line = NULL, *end = NULL;
    size_t room = 0;
    while (!end && getline(&line, &room, file) > 0) {
        if ((end = strstr(line, "*/")))
            *end = '\0';
        char *colon = strchr(line, ':');
        if (colon && strncmp(line, " * ", 3) == 0) {
            *colon = '\0';
            read_key(reproducer, line + 3, text_trim(colon + 1));
        }
    }
    free(line);
}

static void read_includes(struct reproducer *reproducer, const char *folder, const char *name)
{
    char *path = cli_format("%s/%s", folder, name), *line = NULL, header[256];
    size_t room = 0;
    FILE *file = fopen(path, "re");
    while (file && getline(&line, &room, file) > 0) {
        if (sscanf(line, "#include \"%255[^\"]", header) == 1) {
            read_includes(reproducer, folder, header);
            read_includes(reproducer, reproducer->top, header);
        } else if (sscanf(line, "#include <%255[^>]", header) == 1)
            for (enum family family = reproducer->family; family < FAMILY_COUNT; family++)
                if (strcmp(header, families[family].header) == 0)
                    reproducer->family = family;
    }
    if (file)
        fclose(file);
    free(line);
    free(path);
}

bool reproducer_read(struct reproducer *reproducer, const char *top, const char *path)
{
    char *source = cli_format("%s", path);
    *reproducer = (struct reproducer){.source = source, .top = cli_format("%s", top), .tries = 1};
    FILE *file = fopen(source, "re");
    if (!file) {
        cli_error("cannot read %s: %s", source, strerror(errno));
        return false;
    }
    read_head(reproducer, file);
    fclose(file);
    char *folder = cli_format("%.*s", (int)(basename(path) - path), path);
    read_includes(reproducer, folder, basename(path));
    free(folder);
    if (reproducer->fix && reproducer->ranks && reproducer->tries)
        return true;
    cli_error("the head of %s needs `fix:` with an id from `mpimend list`, and `ranks:` and any "
              "`tries:` with a number",
              source);
    return false;
}

void reproducer_release(struct reproducer *reproducer)
{
    free(reproducer->source);
    free(reproducer->top);
    words_release(&reproducer->environment);
    words_release(&reproducer->links);
}
