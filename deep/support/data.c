#include "deep/support/data.h"

enum {
    C_INTEGERS = SORT_SIGNED | SORT_UNSIGNED,
    INTEGERS = C_INTEGERS | SORT_FOREIGN_INTEGER,
};

#define PREDEFINED(name) "MPI_" #name, MPI_##name, RULE_##name

static const struct operation operations[] = {
    {PREDEFINED(MAX), INTEGERS | SORT_REAL},
    {PREDEFINED(MIN), INTEGERS | SORT_REAL},
    {PREDEFINED(SUM), INTEGERS | SORT_REAL | SORT_COMPLEX},
    {PREDEFINED(PROD), INTEGERS | SORT_REAL | SORT_COMPLEX},
    {PREDEFINED(LAND), C_INTEGERS | SORT_LOGICAL},
    {PREDEFINED(LOR), C_INTEGERS | SORT_LOGICAL},
    {PREDEFINED(LXOR), C_INTEGERS | SORT_LOGICAL},
    {PREDEFINED(BAND), INTEGERS | SORT_BYTE},
    {PREDEFINED(BOR), INTEGERS | SORT_BYTE},
    {PREDEFINED(BXOR), INTEGERS | SORT_BYTE},
    {PREDEFINED(MAXLOC), SORT_PAIR},
    {PREDEFINED(MINLOC), SORT_PAIR},
    {PREDEFINED(REPLACE), INTEGERS | SORT_REAL | SORT_COMPLEX | SORT_BYTE},
    {PREDEFINED(NO_OP), INTEGERS | SORT_REAL | SORT_COMPLEX | SORT_BYTE},
};

const struct operation *operation_draw(enum rule last)
{
    /* Programs mostly use the first three. */
    return &operations[roll("operation", roll("common", 3) ? (int)last + 1 : RULE_SUM + 1)];
}

static bool is_less(const struct element *element, struct value left, struct value right)
{
    if (element->sort & (SORT_REAL | SORT_PAIR))
        return left.numbers[0] < right.numbers[0];
    if (element->sort == SORT_UNSIGNED)
        return left.bits < right.bits;
    return (int64_t)left.bits < (int64_t)right.bits;
}

static struct value locate(bool left_wins, bool right_wins, struct value left, struct value right)
{
    return left_wins || (!right_wins && left.numbers[1] < right.numbers[1]) ? left : right;
}

/* Each is x -> ax + b modulo 2^16, with a in the upper half. */
static uint64_t compose(uint64_t left, uint64_t right)
{
    const uint64_t factor = left >> 16 & 0xffff;
    return (factor * (right >> 16) & 0xffff) << 16 | ((factor * right + left) & 0xffff);
}

struct value operation_apply(enum rule rule, const struct element *element, struct value left,
                             struct value right)
{
    const double *x = left.numbers, *y = right.numbers;
    switch (rule) {
    case RULE_MAX:
        return is_less(element, left, right) ? right : left;
    case RULE_MIN:
        return is_less(element, left, right) ? left : right;
    case RULE_SUM:
        return (struct value){left.bits + right.bits, {x[0] + y[0], x[1] + y[1]}};
    case RULE_PROD:
        return (struct value){left.bits * right.bits,
                              {x[0] * y[0] - x[1] * y[1], x[0] * y[1] + x[1] * y[0]}};
    case RULE_LAND:
        return (struct value){.bits = left.bits && right.bits};
    case RULE_LOR:
        return (struct value){.bits = left.bits || right.bits};
    case RULE_LXOR:
        return (struct value){.bits = !left.bits != !right.bits};
    case RULE_BAND:
        return (struct value){.bits = left.bits & right.bits};
    case RULE_BOR:
        return (struct value){.bits = left.bits | right.bits};
    case RULE_BXOR:
        return (struct value){.bits = left.bits ^ right.bits};
    case RULE_MAXLOC:
        return locate(x[0] > y[0], y[0] > x[0], left, right);
    case RULE_MINLOC:
        return locate(y[0] > x[0], x[0] > y[0], left, right);
    case RULE_COMPOSE:
        return (struct value){.bits = compose(left.bits, right.bits)};
    case RULE_REPLACE:
        return right;
    case RULE_NO_OP:
        break;
    }
    return left;
}

/* Over the whole range of an integer. The numbers are odd, and so never a zero with a sign. */
static struct value any_value(const struct data *data, const struct element *element,
                              uint64_t random)
{
    const int size =
        data->is_portable && element->external_size ? element->external_size : element->extent;
    const int unused = size < 8 ? 64 - 8 * size : 0;
    struct value value = {
        .bits = random >> unused,
        .numbers = {(double)(random % 2000) * 2 - 1999, (double)((random >> 32) % 2000) * 2 + 1},
    };
    if (element->sort & (SORT_SIGNED | SORT_FOREIGN_INTEGER))
        value.bits = (uint64_t)((int64_t)random >> unused);
    else if (element->sort == SORT_LOGICAL)
        value.bits = random & 1;
    else if (element->sort == SORT_CHARACTER)
        value.bits = ' ' + random % 95;
    return value;
}

/* No signed integer overflows, in any order of operands. Unsigned sums wrap, as in C. */
static struct value operand(const struct data *data, const struct element *element, int contributor,
                            long index)
{
    enum { FACTORS = 4 };
    const uint64_t random = mix(data->key + (uint64_t)contributor, (uint64_t)index);
    struct value value = any_value(data, element, random);
    switch (data->operation->rule) {
    case RULE_SUM:
        if (element->sort != SORT_UNSIGNED)
            value.bits = (uint64_t)((int64_t)value.bits / data->contributors);
        break;
    case RULE_PROD: {
        const bool is_factor = (contributor + index) % data->contributors < FACTORS;
        const uint64_t factor = is_factor ? 1 + random % 3 : 1;
        const bool is_complex = element->sort == SORT_COMPLEX && factor == 2;
        return (struct value){factor, {(double)factor, is_complex}};
    }
    case RULE_LAND:
        return (struct value){.bits = random % (2 * (uint64_t)data->contributors) != 0};
    case RULE_LOR:
        return (struct value){.bits = random % (2 * (uint64_t)data->contributors) == 0};
    case RULE_LXOR:
        return (struct value){.bits = random & 1};
    case RULE_MAXLOC:
    case RULE_MINLOC:
        value.numbers[0] = (double)(random % 4) * 2 - 3; /* with ties */
        break;
    case RULE_COMPOSE:
        value.bits |= 1 << 16; /* an odd factor loses nothing */
        break;
    default:
        break;
    }
    return value;
}

uint64_t data_key(int round, int instance)
{
    return mix(key_of("data", (uint64_t)round), (uint64_t)instance);
}

struct value data_at(const struct data *data, const struct element *element, long index)
{
    index = data->places ? data->places[index] : index + data->skipped;
    if (!data->operation)
        return any_value(data, element, mix(data->key, (uint64_t)index));
    struct value value = operand(data, element, data->from, index);
    for (int next = data->from + 1; next <= data->to; next++)
        value = operation_apply(data->operation->rule, element, value,
                                operand(data, element, next, index));
    return value;
}
