#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

#include <stdatomic.h>

extern const struct fix added_error_string;

/* MPICH's ERROR_DYN_MASK, and the field in which it numbers the added codes. */
enum { ADDED_BIT = 0x40000000, NUMBER_SHIFT = 8, NUMBERS = 2048 };

static atomic_int unmarked_codes[NUMBERS];

static atomic_int *slot_of(int code)
{
    return &unmarked_codes[((unsigned)code >> NUMBER_SHIFT) % NUMBERS];
}

static int remember(struct error_code_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && !(*call->new_code & ADDED_BIT))
        *slot_of(*call->new_code) = *call->new_code;
    return error;
}

/* The program keeps the unmarked code, since MPI_Error_class is right only for that. */
static int mark(struct error_code_call *call, const struct step *next)
{
    const int code = call->errorcode;
    if (code != MPI_SUCCESS && *slot_of(code) == code && fix_engage(&added_error_string))
        call->errorcode |= ADDED_BIT;
    return pass_on(call, next);
}

const struct fix added_error_string = {
    .id = "added-error-string",
    .summary = "MPI_Error_string gives another error's text for a code added to a predefined class",
    .cause = "MPICH marks the program's error codes with one bit. It leaves that bit out when a "
             "code is added to a predefined class, so MPI_Error_string looks among MPICH's own "
             "messages.",
    .repair = "The bit is set in the code that is passed to MPI_Error_string.",
    .limits = "MPI_ERRORS_ARE_FATAL still prints the wrong message for such a code.",
    .calls = "MPI_Add_error_code",
    .upstream = "https://github.com/pmodels/mpich/commit/0b7f962e10",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES(
        {LIBRARY_MPICH, .since = VERSION(3, 2, 0), .fixed_in = VERSION(4, 2, 0)},
        {LIBRARY_INTEL_MPI, .since = VERSION(2021, 13, 0), .fixed_in = VERSION(2021, 16, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON(Add_error_code, remember), ON(Error_string, mark)),
};
