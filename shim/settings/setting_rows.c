/* What each setting is called, and which values it takes. */
#include "shim/settings/settings.h"
#include "shim/support/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* shim/settings/settings.c reads these by their place. */
const struct setting setting_rows[] = {
    {"MPIMEND_FIX",
     {"auto", "on", "off"},
     .help = "the toggle for all fixes that have none of their own, except opt-in fixes"},
    {"MPIMEND_ALL_RANKS",
     {"off", "on"},
     .help = "set this only if every rank loads mpimend, with the same settings"},
    {"MPIMEND_CHECK",
     {"off", "on", "collective"},
     .help = "the diagnostic mode; collective also compares calls across ranks"},
    {"MPIMEND_ON_MISUSE",
     {"log", "abort"},
     .help = "what happens when the diagnostic mode finds misuse"},
    {"MPIMEND_IGNORE", .shape = "RULE,...", .help = "the diagnostic rules to silence"},
    {"MPIMEND_HANG_AFTER", .shape = "TIME",
     .help = "log each MPI call that has waited this long, such as 90, 90s, 10m or 1h"},
    {"MPIMEND_REQUIRE", .shape = "ID,...",
     .help = "end the job unless each of these fixes acts, or its fault is known to be absent"},
    {"MPIMEND_VERBOSE",
     {"off", "on"},
     .help = "log the stack found, the active fixes and the calls that each mended"},
    {"MPIMEND_LOG", .shape = "WHERE",
     .help = "stderr, syslog, or a path with %h host, %r rank, %p pid, %j job id"},
    {"MPIMEND_LOG_FORMAT", {"text", "json"}, .help = "lines of text, or JSON Lines"},
    {.name = ""},
};

const struct setting toggle_row = {"MPIMEND_FIX_<ID>",
                                   {"auto", "on", "off"},
                                   .help = "the toggle for one fix; it overrides MPIMEND_FIX"};

struct setting_word toggle_name(const char *fix_id)
{
    struct setting_word name;
    snprintf(name.text, sizeof name.text, "MPIMEND_FIX_%s", fix_id);
    for (char *letter = name.text; *letter; letter++)
        if (*letter == '-')
            *letter = '_';
        else if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
    return name;
}

const char *nearest_fix_id(const char *text, size_t *distance)
{
    struct nearest nearest = {.typed = text};
    const char *best = "";
    for (size_t i = 0; fix_ids[i][0]; i++)
        if (nearest_offer(&nearest, fix_ids[i]))
            best = fix_ids[i];
    *distance = nearest.distance;
    return best;
}

int setting_choice(const struct setting *setting, const char *text)
{
    static const char synonyms[][2][8] = {{"1", "on"},  {"yes", "on"}, {"true", "on"},
                                          {"0", "off"}, {"no", "off"}, {"false", "off"}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (spelling_distance(text, synonyms[i][0]) == 0)
            text = synonyms[i][1];
    for (int i = 0; i < MOST_CHOICES && setting->choices[i][0]; i++)
        if (spelling_distance(text, setting->choices[i]) == 0)
            return i;
    return -1;
}

const char *setting_nearest_choice(const struct setting *setting, const char *text)
{
    struct nearest nearest = {.typed = text};
    const char *best = "";
    for (int i = 0; i < MOST_CHOICES && setting->choices[i][0]; i++)
        if (nearest_offer(&nearest, setting->choices[i]))
            best = setting->choices[i];
    return best;
}

/* Not strtod, which follows the program's locale. */
int64_t setting_milliseconds(const char *text)
{
    static const struct {
        char names[40];
        int64_t milliseconds;
    } units[] = {{"s sec secs second seconds", 1000},
                 {"m min mins minute minutes", 60000},
                 {"h hr hrs hour hours", 3600000}};
    char whole[10] = "", fraction[4] = "", unit[12] = "s";
    int used = 0;
    if (setting_choice(&toggle_row, text) == TOGGLE_OFF)
        return 0;
    sscanf(text, "%9[0-9]%n.%3[0-9]%n", whole, &used, fraction, &used);
    const char *rest = text + used + strspn(text + used, " \t");
    if (*rest)
        snprintf(unit, sizeof unit, "%s", rest);
    int64_t thousandths = strtoll(whole, NULL, 10) * 1000;
    for (int i = 0, weight = 100; fraction[i]; i++, weight /= 10)
        thousandths += (int64_t)(fraction[i] - '0') * weight;
    for (size_t i = 0; i < COUNT_OF(units) && used; i++)
        if (settings_list_has(units[i].names, unit))
            return thousandths * (units[i].milliseconds / 1000);
    return -1;
}

const char *setting_flaw(const struct setting *setting, const char *text)
{
    return strcmp(setting->shape, "TIME") == 0 && setting_milliseconds(text) < 0
               ? "give seconds, or a time such as 90s, 10m or 1h"
               : NULL;
}

bool settings_list_next(const char **list, struct setting_word *word)
{
    static const char separators[] = ", \t\r\n";
    *list += strspn(*list, separators);
    const size_t length = strcspn(*list, separators);
    snprintf(word->text, sizeof word->text, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

bool settings_list_has(const char *list, const char *id)
{
    struct setting_word word;
    while (settings_list_next(&list, &word))
        if (spelling_distance(word.text, id) == 0)
            return true;
    return false;
}
