/* Reads a source tree and follows its #include lines. That stands in for the
 * build's -I options, which an unconfigured tree does not have yet. */
#include "cli/patch_source/tree.h"

#include "cli/support/cli.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char c_files[] = "*.@(c|h|inc)";
static const char cxx_files[] = "*.@(cc|cpp|cxx|C|hh|hpp|hxx)";

void *allocated(void *memory)
{
    if (!memory) {
        cli_error("out of memory");
        exit(EXIT_USAGE);
    }
    return memory;
}

bool text_read(const char *path, struct text *text)
{
    struct stat status;
    FILE *in = fopen(path, "re");
    bool ok = in && fstat(fileno(in), &status) == 0;
    if (ok) {
        text->bytes = allocated(calloc((size_t)status.st_size + 1, 1));
        text->size = fread(text->bytes, 1, (size_t)status.st_size, in);
        ok = !ferror(in);
    }
    if (!ok)
        cli_error("cannot read %s: %s", path, strerror(errno));
    if (in)
        fclose(in);
    return ok;
}

static bool names_portals(const char *text)
{
    static const char *const words[] = {
        "portals4.h", "ptl_handle_",        "ptl_md_t",    "ptl_le_t",
        "ptl_me_t",   "PTL_INVALID_HANDLE", "PTL_CT_NONE", "PTL_EQ_NONE",
    };
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strstr(text, words[i]))
            return true;
    return false;
}

/* A copy of <portals4.h> would tell Coccinelle that handles are plain integers. */
static bool defines_handles(const char *text)
{
    return strstr(text, "ptl_handle_any_t;") != NULL;
}

static bool add_file(struct source_tree *tree, const FTSENT *entry, size_t folder_length)
{
    bool is_cxx = fnmatch(cxx_files, entry->fts_name, FNM_EXTMATCH) == 0;
    if (!is_cxx && fnmatch(c_files, entry->fts_name, FNM_EXTMATCH) != 0)
        return true;
    struct stat target;
    bool is_link = entry->fts_info == FTS_SL;
    if (is_link && (stat(entry->fts_path, &target) != 0 || !S_ISREG(target.st_mode)))
        return true;

    tree->files = allocated(realloc(tree->files, (tree->count + 1) * sizeof *tree->files));
    struct source_file *file = &tree->files[tree->count++];
    *file = (struct source_file){
        .path = allocated(strdup(entry->fts_path)), .is_link = is_link, .is_cxx = is_cxx};
    file->name = file->path + folder_length + strspn(file->path + folder_length, "/");
    if (!text_read(file->path, &file->text))
        return false;
    file->uses_portals = names_portals(file->text.bytes) && !defines_handles(file->text.bytes);
    return true;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool add_files(struct source_tree *tree, const char *folder)
{
    char *roots[] = {allocated(strdup(folder)), NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    bool ok = walk != NULL;
    if (!ok)
        cli_error("cannot read the folder \"%s\": %s", folder, strerror(errno));
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        int kind = entry->fts_info;
        if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            cli_error("cannot read %s: %s", entry->fts_path, strerror(entry->fts_errno));
            ok = false;
        } else if (entry->fts_level == FTS_ROOTLEVEL) {
            ok = kind == FTS_D || kind == FTS_DP;
            if (!ok)
                cli_error("%s is not a folder", folder);
        } else if (kind == FTS_D && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP); /* .git, and the pristine copies in .pc or .svn */
        } else if (kind == FTS_F || kind == FTS_SL) {
            ok = add_file(tree, entry, strlen(folder));
        }
    }
    if (walk)
        fts_close(walk);
    free(roots[0]);
    return ok;
}

/* Finds the next #include at or after *cursor. Its name loses all up to its last "./" or "../". */
static bool next_include(const char **cursor, char name[PATH_MAX])
{
    while ((*cursor = strchr(*cursor, '#'))) {
        char line[PATH_MAX];
        ++*cursor;
        snprintf(line, sizeof line, "%.*s", (int)strcspn(*cursor, "\n"), *cursor);
        if (sscanf(line, " include %*1[\"<]%[^\">]", name) != 1)
            continue;
        for (const char *dot; (dot = strstr(name, "./"));)
            memmove(name, dot + 2, strlen(dot + 2) + 1);
        return true;
    }
    return false;
}

static bool answers_to(const struct source_file *file, const char *include)
{
    size_t length = strlen(file->path), wanted = strlen(include);
    return length > wanted && file->path[length - wanted - 1] == '/' &&
           strcmp(file->path + length - wanted, include) == 0;
}

static size_t shared_folders(const char *a, const char *b)
{
    size_t count = 0;
    for (; *a && *a == *b; a++, b++)
        count += *a == '/';
    return count;
}

/* The header that an #include means, if it uses Portals: of several, the nearest. */
static const struct source_file *portals_header(const struct source_tree *tree,
                                                const struct source_file *from, const char *include)
{
    const struct source_file *end = tree->files + tree->count, *best = tree->files;
    while (best < end && !(best->uses_portals && answers_to(best, include)))
        best++;
    if (best == end)
        return NULL;
    for (const struct source_file *file = tree->files; file < end; file++) {
        if (!answers_to(file, include))
            continue;
        size_t nearness = shared_folders(file->name, from->name);
        size_t to_beat = shared_folders(best->name, from->name);
        if (nearness > to_beat || (nearness == to_beat && strlen(file->name) < strlen(best->name)))
            best = file;
    }
    return best->uses_portals ? best : NULL;
}

static bool includes_portals(const struct source_tree *tree, const struct source_file *file)
{
    char include[PATH_MAX];
    for (const char *cursor = file->text.bytes; next_include(&cursor, include);)
        if (portals_header(tree, file, include))
            return true;
    return false;
}

bool source_tree_read(const char *folder, struct source_tree *tree)
{
    *tree = (struct source_tree){0};
    if (!add_files(tree, folder))
        return false;
    for (bool spread = true; spread;) {
        spread = false;
        for (struct source_file *file = tree->files; file < tree->files + tree->count; file++)
            if (!file->uses_portals && !defines_handles(file->text.bytes) &&
                includes_portals(tree, file))
                spread = file->uses_portals = true;
    }
    return true;
}

void source_tree_free(struct source_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        free(tree->files[i].path);
        free(tree->files[i].text.bytes);
        free(tree->files[i].mended.bytes);
    }
    free(tree->files);
}

struct text source_code(const struct source_file *file)
{
    size_t mark = strncmp(file->text.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (struct text){file->text.bytes + mark, file->text.size - mark};
}

static void write_headers(const struct source_tree *tree, const struct source_file *file,
                          bool *written, FILE *out)
{
    char include[PATH_MAX];
    written[file - tree->files] = true;
    for (const char *cursor = file->text.bytes; next_include(&cursor, include);) {
        const struct source_file *header = portals_header(tree, file, include);
        if (header && !written[header - tree->files]) {
            write_headers(tree, header, written, out);
            fprintf(out, "%s\n", source_code(header).bytes);
        }
    }
}

void source_tree_write_headers(const struct source_tree *tree, const struct source_file *file,
                               FILE *out)
{
    bool *written = allocated(calloc(tree->count, sizeof *written));
    write_headers(tree, file, written, out);
    free(written);
}
