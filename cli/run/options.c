#include "cli/run/options.h"

#include "cli/support/cli.h"
#include "shim/catalogue/registry.h"
#include "shim/settings/site_file.h"
#include "shim/support/spelling.h"

#include <ctype.h>
#include <stdlib.h>

static const char prefix[] = "MPIMEND_";

struct run_option {
    const struct setting *setting;
    struct setting_word variable;
};

static struct setting_word option_name(const char *variable)
{
    struct setting_word name;
    snprintf(name.text, sizeof name.text, "--%s", variable + strlen(prefix));
    for (char *letter = name.text; *letter && *letter != '<'; letter++)
        *letter = (char)(*letter == '_' ? '-' : tolower(*letter));
    return name;
}

/* Such an option may stand alone, for "on". */
static bool is_switch(const struct setting *setting)
{
    return strcmp(setting->choices[0], "off") == 0;
}

static void print_option(const struct setting *setting)
{
    printf("  %s%s=%s", option_name(setting->name).text, is_switch(setting) ? "[" : "",
           setting->shape);
    for (int i = 0; i < MOST_CHOICES && setting->choices[i][0]; i++)
        printf("%s%s", i ? "|" : "", setting->choices[i]);
    printf("%s\n        %s\n", is_switch(setting) ? "]" : "", setting->help);
}

static void print_usage(void)
{
    puts("usage: mpimend run [OPTION...] PROGRAM [ARGUMENT...]\n\n"
         "Start a program with the preload added. If it is a launcher that mpimend knows,\n"
         "every rank gets the preload and the settings, and MPIMEND_ALL_RANKS is on.\n"
         "time, timeout, env, nice and the like may stand before the launcher.\n"
         "Each option sets the MPIMEND_ variable of its name; the default comes first.\n");
    for (const struct setting *row = setting_rows; row->name[0]; row++) {
        print_option(row);
        if (row == setting_rows)
            print_option(&toggle_row);
    }
}

static bool find_option(const char *typed, struct run_option *option)
{
    struct nearest nearest = {.typed = typed};
    for (const struct setting *row = setting_rows; row->name[0]; row++)
        if (nearest_offer(&nearest, option_name(row->name).text)) {
            option->setting = row;
            strcpy(option->variable.text, row->name);
        }
    for (size_t i = 0; all_fixes[i]; i++)
        if (nearest_offer(&nearest, option_name(toggle_name(all_fixes[i]->id).text).text))
            *option = (struct run_option){&toggle_row, toggle_name(all_fixes[i]->id)};
    if (nearest.distance > 0)
        cli_usage_error("run", "there is no option %s; did you mean %s?", typed,
                        option_name(option->variable.text).text);
    return nearest.distance == 0;
}

static bool is_valid(const struct run_option *option, const char *value)
{
    const struct setting *setting = option->setting;
    if (setting->choices[0][0] && setting_choice(setting, value) < 0) {
        cli_usage_error("run", "%s does not take '%s'; did you mean %s?",
                        option_name(option->variable.text).text, value,
                        setting_nearest_choice(setting, value));
        return false;
    }
    const char *flaw = setting_flaw(setting, value);
    if (flaw)
        cli_usage_error("run", "%s does not take '%s'; %s", option_name(option->variable.text).text,
                        value, flaw);
    return !flaw;
}

static void set(const struct run_option *option, const char *value)
{
    const char *earlier = getenv(option->variable.text);
    const bool adds = earlier && strstr(option->setting->shape, ",...");
    char *text = cli_format("%s%s%s", adds ? earlier : "", adds ? "," : "", value);
    setenv(option->variable.text, text, 1);
    free(text);
}

static bool is_choice(const struct setting *setting, const char *word)
{
    for (int i = 0; word && i < MOST_CHOICES && setting->choices[i][0]; i++)
        if (strcasecmp(word, setting->choices[i]) == 0)
            return true;
    return false;
}

/* Returns how many words it took, or 0 after a message. */
static int apply(char *word, char *following)
{
    char *value = strchr(word, '=');
    int taken = 1;
    if (value)
        *value++ = '\0';

    /* How a launcher's settings reach a rank. What the launcher itself gave that rank wins. */
    if (strcmp(word, "--inherit") == 0 && value && strchr(value, '=')) {
        const char *name = strsep(&value, "=");
        setenv(name, value, 0);
        return taken;
    }

    struct run_option option = {.setting = setting_rows};
    if (!find_option(word, &option))
        return 0;
    if (!value && is_switch(option.setting) && !is_choice(option.setting, following)) {
        set(&option, "on");
        return taken;
    }
    if (!value) {
        value = following;
        taken++;
    }
    if (!value) {
        cli_usage_error("run", "%s needs a value", word);
        return 0;
    }
    value = text_trim(value);
    if (!is_valid(&option, value))
        return 0;
    set(&option, value);
    return taken;
}

int run_options_apply(int argc, char **argv)
{
    int at = 1;
    while (at < argc && argv[at][0] == '-') {
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0)
            return print_usage(), 0;
        if (strcmp(argv[at], "--") == 0) {
            at++;
            break;
        }
        const int taken = apply(argv[at], argv[at + 1]);
        if (!taken)
            return -1;
        at += taken;
    }
    if (at < argc)
        return at;
    cli_usage_error("run", "name the program to run");
    return -1;
}
