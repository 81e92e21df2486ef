/* mpi4py gives up the interpreter's lock for an MPI call, and taking it back could wait for another
 * thread. So we use what Python's faulthandler does in a signal handler: it needs no lock, and
 * changes nothing. Python 3.13 and 3.14 do not export it. */
#include "checks/findings/script_line.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct script_thread *thread_finder(void);
typedef void stack_printer(int descriptor, struct script_thread *thread);

static _Atomic(thread_finder *) find_thread;
static _Atomic(stack_printer *) print_stack;

struct script_thread *script_thread(void)
{
    static atomic_bool has_looked;
    if (!has_looked) {
        print_stack = (stack_printer *)dlsym(RTLD_DEFAULT, "_Py_DumpTraceback");
        find_thread = (thread_finder *)dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState");
        has_looked = 1;
    }
    return print_stack && find_thread ? find_thread() : NULL;
}

/* A frame reads `  File "solver.py", line 42 in solve`. */
static void read_frame(char *text, struct script_line *line)
{
    static const char head[] = "  File \"", middle[] = "\", line ", tail[] = " in ";
    char *rest = strstr(text, middle);
    if (strncmp(text, head, strlen(head)) != 0 || !rest || strstr(text, "/mpi4py/"))
        return;
    *rest = '\0';
    snprintf(line->file, sizeof line->file, "%s", text + strlen(head));
    line->line = (int)strtol(rest + strlen(middle), &rest, 10);
    if (strncmp(rest, tail, strlen(tail)) == 0)
        snprintf(line->function, sizeof line->function, "%s", rest + strlen(tail));
}

void script_line_read(struct script_thread *thread, struct script_line *line)
{
    char text[4096] = "";
    int ends[2];
    line->line = 0;
    if (!thread || pipe2(ends, O_NONBLOCK | O_CLOEXEC) != 0)
        return;
    print_stack(ends[1], thread);
    const ssize_t length = read(ends[0], text, sizeof text - 1);
    for (char *rest = length > 0 ? text : NULL; rest && !line->line;)
        read_frame(strsep(&rest, "\n"), line);
    close(ends[0]);
    close(ends[1]);
}

void script_line_apply(const struct script_line *line, struct call_site *site)
{
    if (line->line <= 0)
        return;
    memcpy(site->function, line->function, sizeof site->function);
    memcpy(site->file, line->file, sizeof site->file);
    site->line = line->line;
}
