#include "deep/support/element.h"

#include "deep/support/guard.h"

#include <float.h>
#include <string.h>

// clang-format off
#define PART(type, offset) {offset, sizeof(type), (type)0.5 > 0 && (type)0.5 < 1}
#define ONE(handle, sort, type, external) \
    #handle, handle, SORT_##sort, sizeof(type), _Alignof(type), external, {PART(type, 0)}
#define BOTH(one, other) struct { one first; other second; }
#define TWO(handle, sort, one, other, external) \
    #handle, handle, SORT_##sort, sizeof(BOTH(one, other)), _Alignof(BOTH(one, other)), external, \
    {PART(one, 0), PART(other, offsetof(BOTH(one, other), second))}
// clang-format on

/* Open MPI's header lacks these if it was built without Fortran. They keep their rows, so that a
 * seed draws the same cases there. */
#if defined(OPEN_MPI) && !defined(MPI_INTEGER1)
#define MPI_INTEGER1 MPI_DATATYPE_NULL
#define MPI_INTEGER2 MPI_DATATYPE_NULL
#define MPI_INTEGER4 MPI_DATATYPE_NULL
#define MPI_INTEGER8 MPI_DATATYPE_NULL
#define MPI_REAL4 MPI_DATATYPE_NULL
#define MPI_REAL8 MPI_DATATYPE_NULL
#define MPI_COMPLEX8 MPI_DATATYPE_NULL
#define MPI_COMPLEX16 MPI_DATATYPE_NULL
#endif

/* The first of each sort is the one that a shrunken case uses. */
static const struct element elements[] = {
    {ONE(MPI_INT, SIGNED, int, 4)},
    {ONE(MPI_UNSIGNED, UNSIGNED, unsigned, 4)},
    {ONE(MPI_SIGNED_CHAR, SIGNED, signed char, 1)},
    {ONE(MPI_SHORT, SIGNED, short, 2)},
    {ONE(MPI_LONG, SIGNED, long, 4)},
    {ONE(MPI_LONG_LONG, SIGNED, long long, 8)},
    {ONE(MPI_INT8_T, SIGNED, int8_t, 1)},
    {ONE(MPI_INT16_T, SIGNED, int16_t, 2)},
    {ONE(MPI_INT32_T, SIGNED, int32_t, 4)},
    {ONE(MPI_INT64_T, SIGNED, int64_t, 8)},
    {ONE(MPI_UNSIGNED_CHAR, UNSIGNED, unsigned char, 1)},
    {ONE(MPI_UNSIGNED_SHORT, UNSIGNED, unsigned short, 2)},
    {ONE(MPI_UNSIGNED_LONG, UNSIGNED, unsigned long, 4)},
    {ONE(MPI_UNSIGNED_LONG_LONG, UNSIGNED, unsigned long long, 8)},
    {ONE(MPI_UINT8_T, UNSIGNED, uint8_t, 1)},
    {ONE(MPI_UINT16_T, UNSIGNED, uint16_t, 2)},
    {ONE(MPI_UINT32_T, UNSIGNED, uint32_t, 4)},
    {ONE(MPI_UINT64_T, UNSIGNED, uint64_t, 8)},
    {ONE(MPI_AINT, FOREIGN_INTEGER, MPI_Aint, 8)},
    {ONE(MPI_OFFSET, FOREIGN_INTEGER, MPI_Offset, 8)},
    {ONE(MPI_COUNT, FOREIGN_INTEGER, MPI_Count, 8)},
    {ONE(MPI_INTEGER, FOREIGN_INTEGER, MPI_Fint, 4)},
    {ONE(MPI_DOUBLE, REAL, double, 8)},
    {ONE(MPI_FLOAT, REAL, float, 4)},
    {ONE(MPI_LONG_DOUBLE, REAL, long double, 16)},
    {ONE(MPI_REAL, REAL, float, 4)},
    {ONE(MPI_DOUBLE_PRECISION, REAL, double, 8)},
    {TWO(MPI_C_DOUBLE_COMPLEX, COMPLEX, double, double, 8)},
    {TWO(MPI_C_FLOAT_COMPLEX, COMPLEX, float, float, 4)},
    {TWO(MPI_C_LONG_DOUBLE_COMPLEX, COMPLEX, long double, long double, 16)},
    {TWO(MPI_CXX_FLOAT_COMPLEX, COMPLEX, float, float, 4)},
    {TWO(MPI_CXX_DOUBLE_COMPLEX, COMPLEX, double, double, 8)},
    {TWO(MPI_CXX_LONG_DOUBLE_COMPLEX, COMPLEX, long double, long double, 16)},
    {TWO(MPI_COMPLEX, COMPLEX, float, float, 4)},
    {TWO(MPI_DOUBLE_COMPLEX, COMPLEX, double, double, 8)},
    {ONE(MPI_C_BOOL, LOGICAL, bool, 1)},
    {ONE(MPI_CXX_BOOL, LOGICAL, bool, 1)},
    {ONE(MPI_BYTE, BYTE, unsigned char, 1)},
    {TWO(MPI_2INT, PAIR, int, int, 4)},
    {TWO(MPI_SHORT_INT, PAIR, short, int, 0)},
    {TWO(MPI_LONG_INT, PAIR, long, int, 0)},
    {TWO(MPI_FLOAT_INT, PAIR, float, int, 4)},
    {TWO(MPI_DOUBLE_INT, PAIR, double, int, 0)},
    {TWO(MPI_LONG_DOUBLE_INT, PAIR, long double, int, 0)},
    {TWO(MPI_2INTEGER, PAIR, MPI_Fint, MPI_Fint, 4)},
    {TWO(MPI_2REAL, PAIR, float, float, 4)},
    {TWO(MPI_2DOUBLE_PRECISION, PAIR, double, double, 8)},
    {ONE(MPI_INTEGER1, FOREIGN_INTEGER, int8_t, 1)},
    {ONE(MPI_INTEGER2, FOREIGN_INTEGER, int16_t, 2)},
    {ONE(MPI_INTEGER4, FOREIGN_INTEGER, int32_t, 4)},
    {ONE(MPI_INTEGER8, FOREIGN_INTEGER, int64_t, 8)},
    {ONE(MPI_REAL4, REAL, float, 4)},
    {ONE(MPI_REAL8, REAL, double, 8)},
    {TWO(MPI_COMPLEX8, COMPLEX, float, float, 4)},
    {TWO(MPI_COMPLEX16, COMPLEX, double, double, 8)},
    {ONE(MPI_CHAR, CHARACTER, char, 1)},
    {ONE(MPI_WCHAR, CHARACTER, wchar_t, 2)},
    {ONE(MPI_CHARACTER, CHARACTER, char, 1)},
};

const struct element *const element_unsigned = &elements[1];

/* An MPI that was built without Fortran or C++ lacks their types. */
static bool is_present(const struct element *element)
{
    int size = 0;
    if (element->handle != MPI_DATATYPE_NULL)
        MPI_Type_size(element->handle, &size);
    return size == element_size(element);
}

const struct element *element_draw(unsigned sorts, int index)
{
    const struct element *fitting[COUNT_OF(elements)] = {elements};
    int count = 0;
    for (int i = 0; i < COUNT_OF(elements); i++)
        if (elements[i].sort & sorts)
            fitting[count++] = &elements[i];
    const struct element *element =
        fitting[draws(FEATURE_ELEMENT, 85) ? roll_for("element", (uint64_t)index, count) : 0];
    case_needs(is_present(element), element->name);
    return element;
}

int element_size(const struct element *element)
{
    return element->parts[0].size + element->parts[1].size;
}

static void store_integer(unsigned char *to, int size, uint64_t bits)
{
    if (size == 1)
        *to = (uint8_t)bits;
    else if (size == 2)
        memcpy(to, &(uint16_t){(uint16_t)bits}, 2);
    else if (size == 4)
        memcpy(to, &(uint32_t){(uint32_t)bits}, 4);
    else
        memcpy(to, &bits, 8);
}

/* The 80 bits of x87 lie in 16 bytes. */
static int significant_size(const struct part *part)
{
    return part->is_real && part->size > 8 && LDBL_MANT_DIG == 64 ? 10 : part->size;
}

static void store_number(const struct part *part, unsigned char *to, double number)
{
    if (!part->is_real)
        store_integer(to, part->size, (uint64_t)(int64_t)number);
    else if (part->size == sizeof(float))
        memcpy(to, &(float){(float)number}, sizeof(float));
    else if (part->size == sizeof(double))
        memcpy(to, &number, sizeof number);
    else
        memcpy(to, &(long double){number}, (size_t)significant_size(part));
}

void element_store(const struct element *element, unsigned char *to, struct value value)
{
    if (!(element->sort & (SORT_REAL | SORT_COMPLEX | SORT_PAIR))) {
        store_integer(to, element->extent, value.bits);
        return;
    }
    for (int i = 0; i < 2 && element->parts[i].size; i++)
        store_number(&element->parts[i], to + element->parts[i].offset, value.numbers[i]);
}

bool element_has_padding(const struct element *element)
{
    return significant_size(&element->parts[0]) + significant_size(&element->parts[1]) <
           element->extent;
}

void element_mark_padding(const struct element *element, unsigned char *marks)
{
    memset(marks, true, (size_t)element->extent);
    for (const struct part *part = element->parts; part < element->parts + 2; part++)
        memset(marks + part->offset, false, (size_t)significant_size(part));
}

static void motif_add(struct motif *motif, const struct element *element)
{
    motif->elements[motif->length++] = element;
    motif->size += element_size(element);
    if (element->alignment > motif->alignment)
        motif->alignment = element->alignment;
}

const struct motif *motif_of(const struct element *element)
{
    struct motif *motif = NEW(struct motif, 1);
    motif_add(motif, element);
    return motif;
}

const struct motif *motif_draw(unsigned sorts)
{
    struct motif *motif = NEW(struct motif, 1);
    const int length = draws(FEATURE_STRUCT, 20) ? 2 + roll("motif", LONGEST_MOTIF - 1) : 1;
    for (int i = 0; i < length; i++)
        motif_add(motif, element_draw(sorts, i));
    return motif;
}

int amount_draw(const struct motif *motif, int blocks, int percent_large)
{
    enum { MOST_BYTES = 1 << 20, MOST_MOTIFS = 1 << 17, GRAIN = 12 };
    static const int small[] = {0, 1, 1, 2, 3, 4, 4, 6, 6, 8, 12, 12, 24};
    static const int thresholds[] = {256,  512,  1024,  2048,  2048,  4096,   4096,
                                     8192, 8192, 12288, 32768, 65536, 131072, 524288};
    if (!draws(FEATURE_SIZE, percent_large))
        return PICK("amount", small);

    guard_allow(SECONDS_FOR_LARGE_DATA);
    int bytes = PICK("threshold", thresholds);
    bytes += bytes / 8 * (roll("side", 5) - 1);
    if (bytes > MOST_BYTES / blocks)
        bytes = MOST_BYTES / blocks;
    int amount = bytes / motif->size;
    if (amount > MOST_MOTIFS / blocks)
        amount = MOST_MOTIFS / blocks;
    return roll("odd amount", 4) ? amount / GRAIN * GRAIN + GRAIN : amount | 1;
}
