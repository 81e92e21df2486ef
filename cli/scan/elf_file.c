#include "cli/scan/elf_file.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

/* The linker's name for this program's own ELF header. */
extern const ElfW(Ehdr) own_header __asm__("__ehdr_start");

static const char *judge_contents(struct elf_file *file)
{
    size_t size = 0;
    const char *bytes = elf_rawfile(file->elf, &size);
    const GElf_Ehdr *header = &file->header;

    if (size >= 2 && memcmp(bytes, "#!", 2) == 0)
        return "it is a script, and scan cannot see what is loaded later: scan the program that it "
               "starts, or for Python the extension module, such as mpi4py's MPI.*.so";
    if (elf_kind(file->elf) == ELF_K_AR)
        return "it is a static library: no preload reaches a program that is linked with it";
    if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return "it is not an ELF program or library";

    /* Linkers put the section headers last, so any cut takes some of them. */
    if (!gelf_getehdr(file->elf, &file->header) || header->e_shoff > size ||
        (size_t)header->e_shnum * header->e_shentsize > size - header->e_shoff)
        return "it is cut off: it ends before the end that its ELF header gives";
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return "it is an object file or a core dump, not a program or a shared library";
    if (header->e_shoff == 0)
        return "it has had its section headers stripped, and its symbols cannot be read";
    return NULL;
}

static const char *judge_status(const struct stat *status)
{
    if (S_ISDIR(status->st_mode))
        return "it is a folder";
    if (!S_ISREG(status->st_mode))
        return "it is not a regular file";
    return status->st_size == 0 ? "it is empty" : NULL;
}

static bool grants_privileges(int descriptor, mode_t mode)
{
    return (mode & S_ISUID) || ((mode & S_ISGID) && (mode & S_IXGRP)) ||
           fgetxattr(descriptor, "security.capability", NULL, 0) > 0;
}

const char *elf_file_open(struct elf_file *file, const char *path)
{
    *file = (struct elf_file){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    const char *problem = judge_status(&status);
    if (problem)
        return problem;

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return strerror(errno);
    elf_version(EV_CURRENT);
    file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    problem = file->elf ? judge_contents(file) : "it is cut off or damaged: libelf cannot read it";
    if (problem) {
        elf_file_close(file);
    } else {
        elf_cntl(file->elf, ELF_C_FDREAD);
        file->is_privileged =
            elf_file_is_program(file) && grants_privileges(descriptor, status.st_mode);
    }
    close(descriptor);
    return problem;
}

void elf_file_close(struct elf_file *file)
{
    elf_end(file->elf);
    file->elf = NULL;
}

#define BUILT_FOR(architecture)                                                                  \
    "it is built for another architecture, " architecture ": scan it with an mpimend built for " \
    "that"

const char *elf_file_why_foreign(const struct elf_file *file)
{
    const GElf_Ehdr *header = &file->header;
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_ident[EI_DATA] != ELFDATA2LSB)
        return "it is built for a 32-bit or big-endian architecture, which mpimend does not "
               "support";
    if (header->e_machine == own_header.e_machine)
        return NULL;
    switch (header->e_machine) {
    case EM_X86_64:
        return BUILT_FOR("x86-64");
    case EM_AARCH64:
        return BUILT_FOR("aarch64");
    case EM_PPC64:
        return BUILT_FOR("ppc64le");
    default:
        return "it is built for an architecture that mpimend does not support";
    }
}

struct section {
    GElf_Shdr header;
    Elf_Data *data;
};

static bool read_section(Elf_Scn *place, struct section *section)
{
    if (!place || !gelf_getshdr(place, &section->header))
        return false;
    section->data = elf_getdata(place, NULL);
    return section->data && section->data->d_buf;
}

static bool find_section(const struct elf_file *file, const char *name, struct section *section)
{
    size_t names = 0;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return false;
    for (Elf_Scn *place = NULL; (place = elf_nextscn(file->elf, place));) {
        GElf_Shdr header;
        const char *found =
            gelf_getshdr(place, &header) ? elf_strptr(file->elf, names, header.sh_name) : NULL;
        if (found && strcmp(found, name) == 0)
            return read_section(place, section);
    }
    return false;
}

/* NULL unless a whole string lies there: the file may be damaged. */
static const char *text_at(const struct section *section, size_t offset)
{
    if (offset >= section->data->d_size)
        return NULL;
    const char *text = (const char *)section->data->d_buf + offset;
    return memchr(text, '\0', section->data->d_size - offset) ? text : NULL;
}

const char *elf_file_why_no_preload(const struct elf_file *file)
{
    struct section section;
    const char *loader = find_section(file, ".interp", &section) ? text_at(&section, 0) : NULL;
    if (file->is_privileged)
        return "it is setuid or setgid or has capabilities, so the loader ignores LD_PRELOAD";
    if (!loader && elf_file_is_program(file))
        return "it is a static program, which takes no preload";
    if (loader && strstr(loader, "/ld-musl-"))
        return "it uses musl, and mpimend's library needs glibc";
    return NULL;
}

static bool find_dynamic(const struct elf_file *file, GElf_Sxword tag, size_t nth, GElf_Dyn *entry,
                         size_t *strings)
{
    struct section section;
    if (!find_section(file, ".dynamic", &section))
        return false;
    *strings = section.header.sh_link;
    for (int i = 0; gelf_getdyn(section.data, i, entry) && entry->d_tag != DT_NULL; i++)
        if (entry->d_tag == tag && nth-- == 0)
            return true;
    return false;
}

const char *elf_file_dynamic(const struct elf_file *file, GElf_Sxword tag, size_t nth)
{
    GElf_Dyn entry;
    size_t strings = 0;
    if (!find_dynamic(file, tag, nth, &entry, &strings))
        return NULL;
    return elf_strptr(file->elf, strings, entry.d_un.d_val);
}

bool elf_file_is_program(const struct elf_file *file)
{
    /* Only a program has the entry through which a debugger finds the loader's list. */
    GElf_Dyn entry;
    size_t strings = 0;
    return file->header.e_type == ET_EXEC || find_dynamic(file, DT_DEBUG, 0, &entry, &strings);
}

static const char *symbol_at(const struct elf_file *file, const struct section *table, size_t index,
                             GElf_Sym *symbol)
{
    if (!gelf_getsym(table->data, (int)index, symbol))
        return NULL;
    const char *name = elf_strptr(file->elf, table->header.sh_link, symbol->st_name);
    return name ? name : "";
}

static bool find_definition(const struct elf_file *file, const char *name, GElf_Sym *symbol,
                            struct section *home)
{
    static const char *const tables[] = {".dynsym", ".symtab"};
    const size_t searched = elf_file_is_program(file) ? COUNT_OF(tables) : 1;
    for (size_t t = 0; t < searched; t++) {
        struct section table;
        if (!find_section(file, tables[t], &table))
            continue;
        const char *found = NULL;
        for (size_t i = 0; (found = symbol_at(file, &table, i, symbol)); i++)
            if (symbol->st_shndx != SHN_UNDEF && strcmp(found, name) == 0)
                return read_section(elf_getscn(file->elf, symbol->st_shndx), home);
    }
    return false;
}

bool elf_file_defines(const struct elf_file *file, const char *name)
{
    GElf_Sym symbol;
    struct section home;
    return find_definition(file, name, &symbol, &home);
}

const char *elf_file_constant(const struct elf_file *file, const char *name)
{
    GElf_Sym symbol;
    struct section home;
    if (!find_definition(file, name, &symbol, &home))
        return NULL;
    return text_at(&home, symbol.st_value - home.header.sh_addr);
}

const void *elf_file_variable(const struct elf_file *file, const char *name, size_t size)
{
    GElf_Sym symbol;
    struct section home;
    if (!find_definition(file, name, &symbol, &home))
        return NULL;
    const size_t offset = symbol.st_value - home.header.sh_addr, room = home.data->d_size;
    const bool fits = symbol.st_size >= size && offset <= room && size <= room - offset;
    return fits ? (const char *)home.data->d_buf + offset : NULL;
}

bool elf_file_binds_late(const struct elf_file *file, const char *pattern)
{
    static const char *const lists[] = {".rela.plt", ".rela.dyn"};
    struct section table, list;
    GElf_Dyn flags;
    size_t strings = 0;
    if (!find_section(file, ".dynsym", &table) ||
        find_dynamic(file, DT_SYMBOLIC, 0, &flags, &strings) ||
        (find_dynamic(file, DT_FLAGS, 0, &flags, &strings) && (flags.d_un.d_val & DF_SYMBOLIC)))
        return false;
    for (size_t l = 0; l < COUNT_OF(lists); l++) {
        GElf_Rela entry;
        const bool exists = find_section(file, lists[l], &list);
        for (int i = 0; exists && gelf_getrela(list.data, i, &entry); i++) {
            GElf_Sym symbol;
            const char *name = symbol_at(file, &table, GELF_R_SYM(entry.r_info), &symbol);
            if (name && GELF_ST_VISIBILITY(symbol.st_other) == STV_DEFAULT &&
                fnmatch(pattern, name, 0) == 0)
                return true;
        }
    }
    return false;
}

const char *elf_file_next_import(const struct elf_file *file, size_t *cursor)
{
    struct section table;
    if (!find_section(file, ".dynsym", &table))
        return NULL;
    GElf_Sym symbol;
    for (const char *name = NULL; (name = symbol_at(file, &table, (*cursor)++, &symbol));)
        if (symbol.st_shndx == SHN_UNDEF && *name)
            return name;
    return NULL;
}

const char *elf_file_next_text(const struct elf_file *file, size_t *cursor)
{
    struct section section;
    if (!find_section(file, ".rodata", &section))
        return NULL;
    const char *bytes = section.data->d_buf;
    while (*cursor < section.data->d_size && bytes[*cursor] == '\0')
        ++*cursor;
    const char *text = text_at(&section, *cursor);
    if (text)
        *cursor += strlen(text);
    return text;
}
