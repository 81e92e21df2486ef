/* Makes a stand-in for a build that no package offers, by changing a copy of a real library.
 *
 *   alter FILE bind          its calls to itself are bound, as by -Bsymbolic-functions; such a copy
 *                            needs LD_BIND_NOW
 *   alter FILE text NAME S   the variable holds this text, as after --with-ident-string
 *   alter FILE debug NAME    the object begins with the magic number of Open MPI's debug builds
 */
#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__aarch64__)
enum { RELATIVE = R_AARCH64_RELATIVE };
#elif defined(__powerpc64__)
enum { RELATIVE = R_PPC64_RELATIVE };
#else
enum { RELATIVE = R_X86_64_RELATIVE };
#endif

static char *file;
static Elf64_Shdr *sections, *sections_end, *table;
static Elf64_Sym *symbols;

static Elf64_Sym *symbol_named(const char *name)
{
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        if (strcmp(file + sections[table->sh_link].sh_offset + symbols[i].st_name, name) == 0)
            return &symbols[i];
    return NULL;
}

/* Binds each function of the library's own or, given an address, drops the relocation there. */
static int change_relocations(Elf64_Addr address)
{
    int changed = 0;
    for (Elf64_Shdr *section = sections; section < sections_end; section++) {
        Elf64_Rela *entries = (Elf64_Rela *)(file + section->sh_offset);
        for (size_t i = 0; section->sh_type == SHT_RELA && i < section->sh_size / sizeof *entries;
             i++) {
            const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(entries[i].r_info)];
            if (address && entries[i].r_offset == address) {
                entries[i].r_info = 0;
                changed++;
            } else if (!address && symbol->st_shndx && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC) {
                entries[i].r_addend += (Elf64_Sxword)symbol->st_value;
                entries[i].r_info = RELATIVE;
                changed++;
            }
        }
    }
    return changed;
}

int main(int argc, char **argv)
{
    const int descriptor = argc > 2 ? open(argv[1], O_RDWR) : -1;
    file = mmap(NULL, (size_t)lseek(descriptor, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED,
                descriptor, 0);
    if (file == MAP_FAILED)
        return perror("alter"), 1;
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    sections = (Elf64_Shdr *)(file + header->e_shoff);
    sections_end = sections + header->e_shnum;
    for (table = sections; table->sh_type != SHT_DYNSYM;)
        table++;
    symbols = (Elf64_Sym *)(file + table->sh_offset);
    if (argc == 3)
        return !change_relocations(0);

    const Elf64_Sym *symbol = symbol_named(argv[3]);
    if (!symbol)
        return 1;
    const Elf64_Shdr *home = &sections[symbol->st_shndx];
    char *bytes = file + home->sh_offset + (symbol->st_value - home->sh_addr);
    if (argc == 5)
        return snprintf(bytes, symbol->st_size, "%s", argv[4]) >= (int)symbol->st_size;
    static const unsigned long long magic = 0xdeafbeeddeafbeed;
    memcpy(bytes, &magic, sizeof magic);
    return !change_relocations(symbol->st_value);
}
