/* Local calls that give back what the program has put in: of datatypes, statuses, infos, errors. */
#include "deep/families/families.h"
#include "deep/support/message.h"

#include <string.h>

static const struct type *draw_type(const struct motif *motif)
{
    struct type_wish wish = {motif, {key_of("type", 0)}, .for_file = false};
    const int depth = draws(FEATURE_NESTED, 60) ? 2 + roll("depth", 2) : 1;
    const struct type *type = type_draw(&wish, 1 + roll("motifs", 24), depth);
    tell("the datatype is %s", type->text);
    return type;
}

static void get_extent(const struct motif *motif)
{
    const struct type *type = draw_type(motif);
    MPI_Aint lb, extent;
    int size;
    MPI_Type_size(type->handle, &size);
    expect("the size", size, type->length / motif->length * motif->size);
    MPI_Type_get_extent(type->handle, &lb, &extent);
    expect("the lower bound", lb, type->lb);
    expect("the extent", extent, type_extent(type));
    MPI_Type_get_true_extent(type->handle, &lb, &extent);
    expect("the true lower bound", lb, type->first);
    expect("the true extent", extent, type->end - type->first);
}

static void get_contents(const struct motif *motif)
{
    const struct type *type = draw_type(motif);
    const int spare = draws(FEATURE_SPARE_ROOM, 50) ? 1 + roll("spare", 4) : 0;
    int integers, addresses, count, combiner, size;
    MPI_Type_get_envelope(type->handle, &integers, &addresses, &count, &combiner);
    if (!expect("the combiner", combiner, type->combiner))
        return;
    tell("each array has %d entries to spare", spare);
    MPI_Datatype *members = NEW(MPI_Datatype, count + spare);
    MPI_Type_get_contents(type->handle, integers + spare, addresses + spare, count + spare,
                          NEW(int, integers + spare), NEW(MPI_Aint, addresses + spare), members);
    for (MPI_Datatype *member = members; member < members + count; member++) {
        MPI_Type_size(*member, &size);
        expect("whether a member has data", size > 0, true);
        MPI_Type_get_envelope(*member, &integers, &addresses, &size, &combiner);
        if (combiner != MPI_COMBINER_NAMED)
            MPI_Type_free(member);
    }
}

static void set_elements(const struct motif *motif)
{
    const struct type *type = draw_type(motif);
    const int amount = roll("items", 4) * (int)type->length / motif->length + roll("more", 2);
    MPI_Status status = {0};
    tell("the count is %d", amount * motif->length);
    MPI_Status_set_elements(&status, type->handle, amount * motif->length);
    status_check_amount(&status, type, amount);
}

static void expect_text(const char *what, const char *got, const char *wanted)
{
    if (strcmp(got, wanted) != 0)
        journal_write(ENTRY_WRONG, "%s is \"%s\", and should be \"%s\"", what, got, wanted);
}

static void info_dup(const struct motif *motif)
{
    (void)motif;
    const int keys = 1 + roll("keys", 4), copies = draws(FEATURE_REPEATS, 60) ? 3 : 1;
    tell("an info of %d keys is duplicated %d times, each from the last", keys, copies);
    MPI_Info info, copy;
    MPI_Info_create(&info);
    for (int i = 0; i < keys; i++)
        MPI_Info_set(info, text_of("key%d", i), text_of("value%d", i));
    for (int i = 0; i < copies; i++, info = copy) {
        MPI_Info_dup(info, &copy);
        MPI_Info_free(&info);
    }
    int count;
    MPI_Info_get_nkeys(info, &count);
    expect("the number of keys", count, keys);
    for (int i = 0; i < count && i < keys; i++) {
        char key[MPI_MAX_INFO_KEY + 1];
        MPI_Info_get_nthkey(info, i, key);
        expect_text("a key", key, text_of("key%d", i));
    }
    MPI_Info_free(&info);
}

static void add_error_code(const struct motif *motif)
{
    (void)motif;
    static const int predefined[] = {MPI_ERR_OTHER, MPI_ERR_ARG, MPI_ERR_IO};
    int class = PICK("class", predefined), code, got;
    const bool is_own_class = roll("own class", 2);
    tell("the code is added to %s class, and given a string",
         is_own_class ? "a new" : "a predefined");
    if (is_own_class)
        MPI_Add_error_class(&class);
    const char *wanted = text_of("the program's error %d", roll("text", 1000));
    char text[MPI_MAX_ERROR_STRING];
    MPI_Add_error_code(class, &code);
    MPI_Add_error_string(code, wanted);
    MPI_Error_class(code, &got);
    expect("the code's class", got, class);
    MPI_Error_string(code, text, &got);
    expect_text("the code's string", text, wanted);
}

void query_case(void)
{
    static const struct call {
        const char *name;
        void (*run)(const struct motif *motif);
    } calls[] = {
        {"MPI_Type_get_extent", get_extent},
        {"MPI_Type_get_extent", get_extent},
        {"MPI_Type_get_contents", get_contents},
        {"MPI_Status_set_elements", set_elements},
        {"MPI_Info_dup", info_dup},
        {"MPI_Add_error_code", add_error_code},
    };
    const struct call *call = &PICK("call", calls);
    /* The true extent of a pair may or may not include its padding. */
    const struct motif *motif = motif_draw(SORT_ANY & ~SORT_PAIR);
    if (case_announce(call->name))
        call->run(motif);
}
