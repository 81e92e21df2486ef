/* The options of `mpimend run`, one for each variable. */
#pragma once

/* Put the options into the environment. Returns the index of PROGRAM; or 0 after --help, or -1
 * after a message. */
int run_options_apply(int argc, char **argv);
