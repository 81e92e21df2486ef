#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/support/scratch.h"

extern const struct fix dims_create_balance;

/* No int has more divisors, or more prime factors and a 1 beside them. */
enum { MOST_DIVISORS = 1600, MOST_FACTORS = 31 };

struct search {
    int divisors[MOST_DIVISORS], divisor_count; /* in rising order */
    int length;
    int trial[MOST_FACTORS], best[MOST_FACTORS]; /* in falling order */
    int best_spread;
};

static void list_divisors(struct search *search, int number)
{
    int count = 0;
    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[count++] = divisor;
    for (int i = count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[count++] = number / search->divisors[i];
    search->divisor_count = count;
}

/* The power, or some number beyond any int. */
static int64_t power(int base, int exponent)
{
    int64_t result = 1;
    while (exponent-- > 0 && result <= INT32_MAX)
        result *= base;
    return result;
}

/* Of equal spreads, the one whose small sizes are larger is the better, as in MPICH. */
static void consider(struct search *search)
{
    int i = search->length - 1;
    const int spread = search->trial[0] - search->trial[i];
    while (i > 0 && search->trial[i] == search->best[i])
        i--;
    if (spread == search->best_spread && search->trial[i] < search->best[i])
        return;
    search->best_spread = spread;
    memcpy(search->best, search->trial, sizeof search->best);
}

/* Share `rest` among the dimensions from `place` on. */
static void share(struct search *search, int place, int rest)
{
    const int left = search->length - place;
    if (left == 0) {
        consider(search);
        return;
    }
    for (int i = 0; i < search->divisor_count; i++) {
        const int size = search->trial[place] = search->divisors[i];
        const int least = search->trial[0] - search->best_spread; /* to match the best */
        if (size > rest || (place > 0 && size > search->trial[place - 1]) ||
            (least > 1 && size * power(least, left - 1) > rest))
            return;
        if (size >= least && rest % size == 0 && power(size, left) >= rest)
            share(search, place + 1, rest / size);
    }
}

/* False if the arguments are wrong, or leave no choice. */
static bool find_best(struct search *search, const struct dims_call *call)
{
    int rest = call->nodes;
    for (int i = 0; call->dims && i < call->ndims; i++) {
        const int size = call->dims[i];
        if (size < 0 || (size > 0 && rest % size != 0))
            return false;
        if (size > 0)
            rest /= size;
        else if (search->length < MOST_FACTORS)
            search->length++;
    }
    if (rest < 2 || search->length < 2)
        return false;
    list_divisors(search, rest);
    search->best_spread = rest;
    share(search, 0, rest);
    return true;
}

static int balance(struct dims_call *call, const struct step *next)
{
    struct search search = {0};
    const size_t bytes = (size_t)call->ndims * sizeof *call->dims;
    if (!find_best(&search, call))
        return pass_on(call, next);
    int *const dims = scratch_take(bytes);
    if (!dims) /* to pass on would give this rank another grid than the others */
        return world_exists() ? comm_raise(MPI_COMM_WORLD, MPI_ERR_NO_MEM) : MPI_ERR_NO_MEM;

    memcpy(dims, call->dims, bytes);
    for (int i = 0, taken = 0; i < call->ndims; i++)
        if (dims[i] == 0)
            dims[i] = taken < search.length ? search.best[taken++] : 1;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && memcmp(call->dims, dims, bytes) != 0 &&
        fix_engage(&dims_create_balance))
        memcpy(call->dims, dims, bytes);
    scratch_give_back(dims);
    return error;
}

const struct fix dims_create_balance = {
    .id = "dims-create-balance",
    .summary = "MPI_Dims_create gives 12 x 6 for 72 processes, where 9 x 8 is closer",
    .cause = "Open MPI gives each prime factor in turn to the smallest dimension. The standard "
             "asks for sizes that are as close to each other as possible.",
    .repair = "The sizes with the smallest difference between the largest and the smallest are "
              "returned. All ranks must get the same sizes.",
    .limits = "The fix is opt-in, because another grid changes a program's rounding and the "
              "layout of its restart files.",
    .calls = "MPI_Dims_create",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .sight = SIGHT_FAULT,
    .opt_in = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .hooks = HOOKS(ON(Dims_create, balance)),
};
