#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_request.h"

extern const struct fix testall_hides_error;

static open_mpi_test_all *original;

/* MPI_Testall raises the error of the first request that has one, unless this returns success. */
static int test_all(size_t count, void *requests, int *completed, void *statuses)
{
    const int error = original(count, requests, completed, statuses);
    if (error != MPI_SUCCESS || !*completed || statuses == MPI_STATUSES_IGNORE)
        return error;
    for (size_t i = 0; i < count; i++)
        if (*mpi_status_error(mpi_status_at(statuses, i)) != MPI_SUCCESS &&
            fix_engage(&testall_hides_error))
            return MPI_ERR_IN_STATUS;
    return error;
}

static const char *enter_table(void)
{
    struct open_mpi_request_functions *const table =
        library_variable(library_of(API_MPI), "ompi_request_functions");
    if (!table)
        return "the library hides a table that this fix needs";
    if (table->test_all != test_all) {
        original = table->test_all;
        table->test_all = test_all;
    }
    return NULL;
}

const struct fix testall_hides_error = {
    .id = "testall-hides-error",
    .summary = "MPI_Testall returns success although its requests have failed",
    .cause = "Open MPI has its test for success the wrong way round, if the program asks for "
             "statuses. The error is lost if no other request has succeeded.",
    .repair = "The statuses are read after the test, and the library then raises the error.",
    .calls = "MPI_Testall",
    .upstream = "https://github.com/open-mpi/ompi/issues/13967",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects =
        RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 10), .fixed_in = VERSION(5, 0, 11)}),
    .needs = NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE),
    .after_start = enter_table,
};
