/* Commands that stand between `mpimend run` and a launcher. */
#pragma once

/* For one such as time or env, which runs the rest of its line: where that rest begins. Else 0. */
int wrapper_find_command(int argc, char *const *argv);

/* Whether a command may start a job in a way that we cannot follow: NULL, or the reason. */
const char *wrapper_hides_launcher(int argc, char *const *argv);
