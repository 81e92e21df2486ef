/* The arguments of the datatype constructors. */
#include "checks/arguments/buffers.h"
#include "shim/catalogue/check.h"

static void judge_type(const struct subject *subject, const char *name, mpi_type type)
{
    if (!type || type == MPI_DATATYPE_NULL)
        misuse(subject, &datatype_null, name, type ? "MPI_DATATYPE_NULL" : "NULL", "a datatype");
}

static bool has_array(const struct subject *subject, const char *name, const void *array, int count)
{
    if (!array && count > 0)
        misuse(subject, &array_null, name, "NULL", PHRASE("an array of %d", count));
    return array != NULL;
}

static void judge_counts(const struct subject *subject, const char *name, const int *counts,
                         int count)
{
    for (int i = 0; has_array(subject, name, counts, count) && i < count; i++)
        if (counts[i] < 0) {
            report_negative_count(subject, PHRASE("%s[%d]", name, i), counts[i]);
            return;
        }
}

static void judge_members(const struct subject *subject, const struct type_make_call *call)
{
    for (int i = 0;
         has_array(subject, "array_of_types", call->types, call->count) && i < call->count; i++) {
        mpi_type type = mpi_type_load(call->types, (size_t)i);
        if (!type || type == MPI_DATATYPE_NULL) {
            judge_type(subject, PHRASE("array_of_types[%d]", i), type);
            return;
        }
    }
}

static void judge_arrays(const struct subject *subject, const struct type_make_call *call)
{
    const void *places = call->places ? (const void *)call->places : call->displacements;
    switch (call->symbol->function) {
    case CALL_Type_indexed:
    case CALL_Type_create_hindexed:
    case CALL_Type_create_struct:
        judge_counts(subject, "array_of_blocklengths", call->lengths, call->count);
        has_array(subject, "array_of_displacements", places, call->count);
        break;
    case CALL_Type_create_indexed_block:
    case CALL_Type_create_hindexed_block:
        has_array(subject, "array_of_displacements", places, call->count);
        break;
    case CALL_Type_create_subarray:
        judge_counts(subject, "array_of_sizes", call->sizes, call->count);
        judge_counts(subject, "array_of_subsizes", call->lengths, call->count);
        judge_counts(subject, "array_of_starts", call->places, call->count);
        break;
    case CALL_Type_create_darray:
        if (!call->symbol->large)
            judge_counts(subject, "array_of_gsizes", call->global_sizes.narrow, call->count);
        has_array(subject, "array_of_distribs", call->distributions, call->count);
        has_array(subject, "array_of_dargs", call->blocks, call->count);
        judge_counts(subject, "array_of_psizes", call->grid, call->count);
        break;
    default:
        break;
    }
}

static int watch(struct type_make_call *call, const struct step *next)
{
    const struct subject subject = {.call = call->symbol->name};
    const unsigned function = call->symbol->function;
    const bool is_grid =
        function == CALL_Type_create_subarray || function == CALL_Type_create_darray;
    if (call->count < 0)
        report_negative_count(&subject, is_grid ? "ndims" : "count", call->count);
    if (call->length < 0)
        report_negative_count(&subject, "blocklength", call->length);
    judge_arrays(&subject, call);
    if (function == CALL_Type_create_struct)
        judge_members(&subject, call);
    else
        judge_type(&subject, "oldtype", call->oldtype);
    judge_pointer(call->symbol, "newtype", call->newtype, "a datatype");
    return pass_on(call, next);
}

const struct check constructors_check = {
    .api = API_MPI,
    .hooks = HOOKS(ON_FAMILY(type_make, watch)),
};
