#include "cli/patch_source/spatch.h"

#include "cli/support/cli.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RULE "portals4_handles"

enum { DIFF_FOUND_CHANGES = 1, CANNOT_RUN = 126, NOT_FOUND = 127 };

static bool scratch_read(const struct spatch *spatch, const char *name, struct text *text)
{
    char *path = cli_format("%s/%s", spatch->folder, name);
    bool ok = text_read(path, text);
    free(path);
    return ok;
}

static bool scratch_write(const struct spatch *spatch, const char *name, const struct text *text)
{
    char *path = cli_format("%s/%s", spatch->folder, name);
    FILE *out = fopen(path, "we");
    bool ok = out && fwrite(text->bytes, 1, text->size, out) == text->size;
    ok = out && fclose(out) == 0 && ok;
    if (!ok)
        cli_error("cannot write %s: %s", path, strerror(errno));
    free(path);
    return ok;
}

static void become(const char *folder, const char *const argv[])
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (chdir(folder) != 0 || !freopen("stdout", "w", stdout) || !freopen("stderr", "w", stderr))
        _exit(CANNOT_RUN);
    setenv("TMPDIR", ".", 1);
    setenv("PYTHONPATH", ".", 1);
    execvp(argv[0], (char *const *)argv);
    _exit(errno == ENOENT ? NOT_FOUND : CANNOT_RUN);
}

/* Runs a tool in the scratch folder and gives its output. `package` is where to get it. */
static bool run(const struct spatch *spatch, const char *const argv[], const char *package,
                int last_good_status, struct text *output)
{
    int status;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become(spatch->folder, argv);
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        cli_error("cannot run %s: %s", argv[0], strerror(errno));
        return false;
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) <= last_good_status)
        return scratch_read(spatch, "stdout", output);

    struct text complaint = {0};
    if (WIFSIGNALED(status))
        cli_error("%s was ended: %s", argv[0], strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == NOT_FOUND)
        cli_error("%s is not on the PATH: install the package %s", argv[0], package);
    else if (scratch_read(spatch, "stderr", &complaint))
        cli_error("%s failed with status %d:\n%s", argv[0], WEXITSTATUS(status), complaint.bytes);
    free(complaint.bytes);
    return false;
}

static bool data_read(const char *name, struct text *text)
{
    char *folder = cli_data_path("source", "patches/source/support");
    char *path = folder ? cli_format("%s/%s", folder, name) : NULL;
    bool ok = path && text_read(path, text);
    free(path);
    free(folder);
    return ok;
}

static bool data_copy(const struct spatch *spatch, const char *name)
{
    struct text text = {0};
    bool ok = data_read(name, &text) && scratch_write(spatch, name, &text);
    free(text.bytes);
    return ok;
}

static bool write_unit(const struct spatch *spatch, const struct text *code)
{
    return scratch_write(spatch, "unit.c", code) && scratch_write(spatch, "mended.c", code);
}

static bool run_rule(const struct spatch *spatch, bool is_cxx, struct text *left)
{
    static const char rule[] = RULE ".cocci";
    // clang-format off
    const char *const argv[] = {
        "spatch", "--sp-file", rule, "unit.c", "-o", "mended.c", "--temp-files", ".",
        "--include", "types.h", "--all-includes", "--include-headers-for-types",
        "--no-scanner", /* a file may compare handles and never name their type */
        "--max-width", "100000", "--smpl-spacing", /* no line is broken or spaced anew */
        "--no-show-diff", "--very-quiet", is_cxx ? "--c++" : NULL, NULL,
    };
    // clang-format on
    return run(spatch, argv, "coccinelle", 0, left);
}

/* After this, a failure of spatch is due to one file, and not to how it was installed. */
static bool try_rule(const struct spatch *spatch)
{
    char line[] = "int tried;\n";
    struct text code = {line, strlen(line)}, left = {0};
    const bool ok = scratch_write(spatch, "types.h", &spatch->portals_types) &&
                    write_unit(spatch, &code) && run_rule(spatch, false, &left);
    free(left.bytes);
    return ok;
}

bool spatch_open(struct spatch *spatch)
{
    const char *tmp = getenv("TMPDIR");
    tmp = tmp && *tmp ? tmp : P_tmpdir;
    *spatch = (struct spatch){.folder = cli_format("%s/mpimend-XXXXXX", tmp)};
    if (!mkdtemp(spatch->folder)) {
        cli_error("cannot make a scratch folder in %s: %s", tmp, strerror(errno));
        free(spatch->folder);
        spatch->folder = NULL;
        return false;
    }
    return data_copy(spatch, RULE ".cocci") && data_copy(spatch, RULE ".py") &&
           data_read(RULE ".h", &spatch->portals_types) && try_rule(spatch);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void spatch_close(struct spatch *spatch)
{
    if (spatch->folder)
        nftw(spatch->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    free(spatch->folder);
    free(spatch->portals_types.bytes);
}

static bool write_types(const struct spatch *spatch, const struct source_tree *tree,
                        const struct source_file *file)
{
    struct text types;
    FILE *out = allocated(open_memstream(&types.bytes, &types.size));
    fputs(spatch->portals_types.bytes, out);
    source_tree_write_headers(tree, file, out);
    fclose(out);
    bool ok = scratch_write(spatch, "types.h", &types);
    free(types.bytes);
    return ok;
}

/* spatch also indents lines near a change anew: those are taken from the original. */
static bool take_changed_lines(const struct spatch *spatch, struct source_file *file)
{
    const char *const argv[] = {"diff",
                                "-aw",
                                "--old-line-format=",
                                "--new-line-format=%L",
                                "--unchanged-line-format=%L",
                                "unit.c",
                                "mended.c",
                                NULL};
    struct text merged = {0}, code = source_code(file);
    bool ok = run(spatch, argv, "diffutils", DIFF_FOUND_CHANGES, &merged);
    if (ok && (merged.size != code.size || memcmp(merged.bytes, code.bytes, code.size) != 0)) {
        FILE *out = allocated(open_memstream(&file->mended.bytes, &file->mended.size));
        fwrite(file->text.bytes, 1, file->text.size - code.size, out);
        fwrite(merged.bytes, 1, merged.size, out);
        fclose(out);
    }
    free(merged.bytes);
    return ok;
}

bool spatch_mend(const struct spatch *spatch, const struct source_tree *tree,
                 struct source_file *file, struct text *left)
{
    const struct text code = source_code(file);
    if (!write_types(spatch, tree, file) || !write_unit(spatch, &code))
        return false;
    if (run_rule(spatch, file->is_cxx, left))
        return take_changed_lines(spatch, file);
    left->bytes = cli_format("1: spatch failed on this file, so all of it is left\n");
    left->size = strlen(left->bytes);
    return true;
}

/* Spells a name as GNU patch and git read it: in C's quotes unless it is plain. */
static void print_name(const char *prefix, char side, const char *name)
{
    bool plain = true;
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        plain = plain && *c > ' ' && *c != '"' && *c != '\\';
    printf("%s %s%c/", prefix, plain ? "" : "\"", side);
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (*c < ' ')
            printf("\\%03o", *c);
        else
            printf("%s%c", *c == '"' || *c == '\\' ? "\\" : "", *c);
    }
    puts(plain ? "" : "\"");
}

bool spatch_print_diff(const struct spatch *spatch, const struct source_file *file)
{
    struct text diff = {0};
    const char *const argv[] = {"diff", "-aup", "old", "new", NULL};
    bool ok = scratch_write(spatch, "old", &file->text) &&
              scratch_write(spatch, "new", &file->mended) &&
              run(spatch, argv, "diffutils", DIFF_FOUND_CHANGES, &diff);
    const char *hunks = ok ? strstr(diff.bytes, "\n@@ ") : NULL;
    if (hunks++) {
        print_name("---", 'a', file->name);
        print_name("+++", 'b', file->name);
        fwrite(hunks, 1, diff.size - (size_t)(hunks - diff.bytes), stdout);
    }
    free(diff.bytes);
    return ok;
}
