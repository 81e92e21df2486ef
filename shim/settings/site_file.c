#include "shim/settings/site_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char blanks[] = " \t\r\n";

struct job_text site_file_path(void)
{
    struct job_text path = {""};
    Dl_info place;
    struct link_map *ours = NULL;
    if (!dladdr1(blanks, &place, (void **)&ours, RTLD_DL_LINKMAP))
        return path;
    char *prefix = realpath(ours->l_name[0] ? ours->l_name : "/proc/self/exe", NULL);
    if (!prefix)
        return path;
    for (int level = 0; level < 2 && strrchr(prefix, '/'); level++)
        *strrchr(prefix, '/') = '\0';
    snprintf(path.text, sizeof path.text, "%s/etc/mpimend.conf",
             strcmp(prefix, "/usr") == 0 ? "" : prefix);
    free(prefix);
    return path;
}

char *text_trim(char *text)
{
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length && strchr(blanks, text[length - 1]))
        text[--length] = '\0';
    return text;
}

/* As in a shell, a comment may follow. Returns NULL where the quotes do not hold all of it. */
static char *bare_value(char *value)
{
    if (*value == '"' || *value == '\'') {
        char *end = strchr(value + 1, *value);
        if (!end)
            return NULL;
        *end = '\0';
        const char *rest = text_trim(end + 1);
        return *rest && *rest != '#' ? NULL : value + 1;
    }
    for (char *mark = value; (mark = strchr(mark, '#')); mark++)
        if (mark == value || strchr(blanks, mark[-1])) {
            *mark = '\0';
            break;
        }
    return value;
}

static void read_line(char *text, unsigned line, const struct site_reader *reader)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf", keyword[] = "export";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    text = text_trim(text);
    if (!*text || *text == '#')
        return;
    if (strncmp(text, keyword, strlen(keyword)) == 0 && strspn(text + strlen(keyword), blanks))
        text += strlen(keyword);

    char *equals = strchr(text, '=');
    if (!equals) {
        reader->mistake("this line is not NAME=value, and is ignored", line);
        return;
    }
    *equals = '\0';
    const char *value = bare_value(text_trim(equals + 1));
    if (value)
        reader->setting(text_trim(text), value, line);
    else
        reader->mistake("the quotes on this line do not enclose its value; it is ignored", line);
}

/* A pipe or a device could block the job, or never end. A link to /dev/null is an empty file. */
static FILE *open_regular(const char *path, const struct site_reader *reader)
{
    struct stat facts, null;
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    FILE *file = NULL;
    if (descriptor < 0 || fstat(descriptor, &facts) != 0) {
        if (errno != ENOENT && errno != ENOTDIR)
            reader->mistake(strerror(errno), 0);
    } else if (S_ISREG(facts.st_mode) || S_ISDIR(facts.st_mode)) {
        file = fdopen(descriptor, "r");
    } else if (stat("/dev/null", &null) != 0 || null.st_rdev != facts.st_rdev) {
        reader->mistake("it is not a regular file", 0);
    }
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

void site_file_read(const char *path, const struct site_reader *reader)
{
    FILE *file = open_regular(path, reader);
    if (!file)
        return;
    char *text = NULL;
    size_t room = 0;
    ssize_t length;
    for (unsigned line = 1; (length = getline(&text, &room, file)) >= 0; line++) {
        if (strlen(text) != (size_t)length) {
            reader->mistake("a zero byte, as in UTF-16; save the file as UTF-8", line);
            break;
        }
        const char *carriage_return = strchr(text_trim(text), '\r');
        if (carriage_return)
            reader->mistake("lines end in a bare carriage return; save them with line feeds", line);
        else
            read_line(text, line, reader);
    }
    if (ferror(file))
        reader->mistake(strerror(errno), 0);
    free(text);
    fclose(file);
}
