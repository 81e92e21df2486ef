/* The core's parts that need no library. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "checks/actions/members.h"
#include "shim/catalogue/lifecycle.h"
#include "shim/catalogue/registry.h"
#include "shim/support/log_record.h"
#include "shim/support/spelling.h"

#include <stdlib.h>

static void versions_are_read_as_libraries_print_them(void **state)
{
    (void)state;
    assert_int_equal(version_parse("4.1.4, package: Debian"), VERSION(4, 1, 4));
    assert_int_equal(version_parse("5.0.11rc1"), VERSION(5, 0, 11));
    assert_int_equal(version_parse("3.4a2"), VERSION(3, 4, 0));
    assert_int_equal(version_parse("4"), 0);
    assert_int_equal(version_parse("4.1000.0"), 0);
    assert_int_equal(version_parse("gitclone"), 0);
}

static bool has_fault(const char *banner)
{
    struct library library = {0};
    mpi_describe(&library, banner);
    return fault_presence(registry_find("reduce-in-place"), &library) == FAULT_PRESENT;
}

static void a_range_holds_its_start_and_not_its_end(void **state)
{
    (void)state;
    assert_false(has_fault("MPICH Version:\t3.3.2\nMPICH Device:\tch4:ofi\n"));
    assert_true(has_fault("MPICH Version:\t3.4\nMPICH Device:\tch4:ofi\n"));
    assert_true(has_fault("MPICH Version:      4.1.1\nMPICH Device:       ch4:ucx ofi\n"));
    assert_false(has_fault("MPICH Version:\t4.1.2\nMPICH Device:\tch4:ucx\n"));
    assert_false(has_fault("MPICH Version:\t4.0.3\nMPICH Device:\tch3:nemesis\n--with ch4"));
    assert_false(has_fault("MVAPICH Version:\t4.0\nMVAPICH Device:\tch4:ofi\n"));
    assert_false(has_fault("Open MPI v4.0.5, package"));

    assert_true(has_fault("MPICH Version:\t4.1.2rc1\nMPICH Device:\tch4:ucx\n"));
    assert_true(has_fault("MPICH Version:\t4.1.2a1\nMPICH Device:\tch4:ucx\n"));
    assert_false(has_fault("MPICH Version:\t4.1.2amzn1\nMPICH Device:\tch4:ucx\n"));
    assert_false(has_fault("MPICH Version:\t4.1.3b1\nMPICH Device:\tch4:ucx\n"));
}

static void spelling_ignores_case_and_dashes(void **state)
{
    (void)state;
    assert_int_equal(spelling_distance("REDUCE_IN_PLACE", "reduce-in-place"), 0);
    assert_int_equal(spelling_distance("kitten", "sitting"), 3);
    assert_int_equal(spelling_distance("", "on"), 2);
}

static void any_text_makes_one_whole_json_line(void **state)
{
    (void)state;
    static char huge[20000];
    struct log_record record = {0};
    log_record_json(&record, "note", LOG_FIELDS(LOG_TEXT("a", "\"\n\xc0\xaf\xed\xa0\x80 é")), "m");
    assert_non_null(
        strstr(record.bytes, "\"a\":\"\\\"\\u000a\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd é\""));

    memset(huge, '"', sizeof huge - 1);
    record.length = 0;
    log_record_json(&record, "note", LOG_FIELDS(LOG_TEXT("a", huge), LOG_NUMBER("n", -1)), huge);
    static const char ending[] = "\\\"\",\"n\":-1,\"message\":\"\"}\n";
    assert_string_equal(record.bytes + record.length - strlen(ending), ending);
}

static void rows_are_complete_and_their_ids_distinct(void **state)
{
    (void)state;
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        assert_ptr_equal(registry_find(fix->id), fix);
        assert_int_equal(strspn(fix->id, "abcdefghijklmnopqrstuvwxyz0123456789-"), strlen(fix->id));
        assert_true(fix->summary && fix->cause && fix->repair &&
                    (fix->calls || fix->scope == SCOPE_SOURCE));
        for (const struct range *range = fix->affects; range->library; range++) {
            assert_int_equal(library_kind_api(range->library), fix_api(fix));
            assert_true(!range->fixed_in || range->since < range->fixed_in);
        }
    }
}

static size_t hooks_on(const struct hook *hooks, const struct symbol *symbol)
{
    size_t count = 0;
    for (; hooks && hooks->run; hooks++)
        count +=
            hook_wants(hooks, symbol) || (hooks->forms == STANDS_IN && hooks->id == symbol->id);
    return count;
}

static size_t all_hooks_on(const struct symbol *symbol)
{
    size_t count = hooks_on(lifecycle_hooks, symbol);
    for (size_t i = 0; all_services[i]; i++)
        count += hooks_on(all_services[i]->hooks, symbol);
    for (size_t i = 0; all_fixes[i]; i++)
        count += hooks_on(all_fixes[i]->hooks, symbol) + hooks_on(all_fixes[i]->late_hooks, symbol);
    for (size_t i = 0; all_checks[i]; i++)
        count +=
            hooks_on(all_checks[i]->hooks, symbol) + hooks_on(all_checks[i]->stopped_hooks, symbol);
    return count;
}

/* A program that probes for a name sees each one that we export. */
static void every_export_has_a_hook_and_room_for_all(void **state)
{
    (void)state;
    size_t idle = 0;
    for (enum api api = 0; api < API_COUNT; api++) {
        const struct api_calls *calls = api_facts(api)->calls;
        for (size_t i = 0; i < calls->count; i++) {
            const struct symbol *symbol = &calls->symbols[i];
            const size_t hooks = all_hooks_on(symbol);
            assert_true(hooks <= CHAIN_ROOM - 4);
            if (calls->unpacker(symbol->id) && !hooks && ++idle)
                print_error("no hook wants %s\n", symbol->name);
        }
    }
    assert_int_equal(idle, 0);
}

static void times_have_units(void **state)
{
    (void)state;
    assert_int_equal(setting_milliseconds("90"), 90000);
    assert_int_equal(setting_milliseconds("90s"), 90000);
    assert_int_equal(setting_milliseconds("10m"), 600000);
    assert_int_equal(setting_milliseconds("10 Min"), 600000);
    assert_int_equal(setting_milliseconds("1.5h"), 5400000);
    assert_int_equal(setting_milliseconds("0"), 0);
    assert_int_equal(setting_milliseconds("Off"), 0);
    assert_int_equal(setting_milliseconds("10ms"), -1);
    assert_int_equal(setting_milliseconds("s"), -1);
    assert_int_equal(setting_milliseconds("99999999999999999999"), -1);
}

static void ranks_are_listed_as_runs(void **state)
{
    (void)state;
    int table[] = {9, 8, 7, 0, 2, 4, 20, 11};
    struct rank_list list = {0};
    rank_list_add_all(&list, &(struct members){8, true, .table = table});
    rank_list_add_all(&list, &(struct members){1000, true, .first = 3, .stride = 100});
    rank_list_add(&list, 11);
    rank_list_add(&list, 1);
    assert_string_equal(list.text, "7-9,0-4:2,20,11,3-99903:100,1");
    assert_false(list.is_spoilt);
    rank_list_add(&list, -1);
    assert_true(list.is_spoilt);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(versions_are_read_as_libraries_print_them),
        cmocka_unit_test(a_range_holds_its_start_and_not_its_end),
        cmocka_unit_test(spelling_ignores_case_and_dashes),
        cmocka_unit_test(times_have_units),
        cmocka_unit_test(ranks_are_listed_as_runs),
        cmocka_unit_test(any_text_makes_one_whole_json_line),
        cmocka_unit_test(rows_are_complete_and_their_ids_distinct),
        cmocka_unit_test(every_export_has_a_hook_and_room_for_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
