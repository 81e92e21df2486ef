/* Function, file and line from a binary's symbol table and DWARF, through elfutils' libdw. */
#include "checks/findings/source_line.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIBDW_FUNCTIONS(X)          \
    X(dwfl_begin)                   \
    X(dwfl_end)                     \
    X(dwfl_report_elf)              \
    X(dwfl_report_end)              \
    X(dwfl_build_id_find_debuginfo) \
    X(dwfl_module_addrname)         \
    X(dwfl_module_nextcu)           \
    X(dwarf_haspc)                  \
    X(dwarf_getsrc_die)             \
    X(dwarf_linesrc)                \
    X(dwarf_lineno)                 \
    X(dwarf_getscopes)              \
    X(dwarf_getscopes_die)          \
    X(dwarf_getsrcfiles)            \
    X(dwarf_filesrc)                \
    X(dwarf_attr)                   \
    X(dwarf_formudata)              \
    X(dwarf_tag)                    \
    X(dwarf_diename)

#define AS_MEMBER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define AS_LOOKUP(name) complete &= (*(void **)&dw.name = dlsym(library, #name)) != NULL;

/* Each thread opens the library for itself, so that none waits for another in the loader. */
static _Thread_local struct {
    LIBDW_FUNCTIONS(AS_MEMBER)
    bool usable;
} dw;

static void open_libdw(void)
{
    void *library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return;
    bool complete = true;
    LIBDW_FUNCTIONS(AS_LOOKUP)
    dw.usable = complete;
}

static void set_function(struct call_site *site, const char *name)
{
    if (name)
        snprintf(site->function, sizeof site->function, "%s", name);
}

static void set_line(struct call_site *site, const char *file, int line)
{
    if (file && line > 0) {
        snprintf(site->file, sizeof site->file, "%s", file);
        site->line = line;
    }
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dw.dwarf_formudata(dw.dwarf_attr(entry, name, &attribute), &number) == 0 ? number : 0;
}

static void step_out(Dwarf_Die *unit, Dwarf_Die *inlined, struct call_site *site)
{
    Dwarf_Files *files = NULL;
    if (dw.dwarf_getsrcfiles(unit, &files, NULL) == 0)
        set_line(site, dw.dwarf_filesrc(files, number_of(inlined, DW_AT_call_file), NULL, NULL),
                 (int)number_of(inlined, DW_AT_call_line));
}

/* The symbol table names the function that a line was inlined into, not the one that has it. Where
 * the call itself is an inline function of a header, the site is the line that called that. */
static void find_function(Dwarf_Die *unit, Dwarf_Addr address, const char *call,
                          struct call_site *site)
{
    Dwarf_Die *at_address = NULL, *scopes = NULL;
    const int depth = dw.dwarf_getscopes(unit, address, &at_address) > 0
                          ? dw.dwarf_getscopes_die(at_address, &scopes)
                          : 0;
    for (int i = 0; i < depth; i++) {
        const int tag = dw.dwarf_tag(&scopes[i]);
        const char *name = dw.dwarf_diename(&scopes[i]);
        if (tag == DW_TAG_inlined_subroutine && name && strcmp(name, call) == 0) {
            step_out(unit, &scopes[i], site);
        } else if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            set_function(site, name);
            break;
        }
    }
    free(at_address);
    free(scopes);
}

/* dwfl_module_getsrc would need .debug_aranges, which Clang does not write. */
static void find_line(Dwfl_Module *module, const char *call, struct call_site *site)
{
    Dwarf_Addr bias = 0;
    for (Dwarf_Die *unit = NULL; (unit = dw.dwfl_module_nextcu(module, unit, &bias));) {
        const Dwarf_Addr address = site->offset - bias;
        if (dw.dwarf_haspc(unit, address) <= 0)
            continue;
        Dwarf_Line *line = dw.dwarf_getsrc_die(unit, address);
        int number = 0;
        if (line && dw.dwarf_lineno(line, &number) == 0)
            set_line(site, dw.dwarf_linesrc(line, NULL, NULL), number);
        find_function(unit, address, call, site);
        return;
    }
}

void call_site_find_source(const char *path, const char *call, struct call_site *site)
{
    if (!dw.usable)
        open_libdw();
    if (!dw.usable)
        return;

    /* dwfl_standard_find_debuginfo would have every rank ask a debuginfod server. */
    const Dwfl_Callbacks callbacks = {.find_debuginfo = dw.dwfl_build_id_find_debuginfo};
    /* A session for each site leaves no descriptor open and nothing shared between threads. */
    Dwfl *session = dw.dwfl_begin(&callbacks);
    if (!session)
        return;
    Dwfl_Module *module = dw.dwfl_report_elf(session, path, path, -1, 0, true);
    if (module && dw.dwfl_report_end(session, NULL, NULL) == 0) {
        set_function(site, dw.dwfl_module_addrname(module, site->offset));
        find_line(module, call, site);
    }
    dw.dwfl_end(session);
}
