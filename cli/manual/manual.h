/* Writes the man page and the shell completion from the command table, as part of the build. */
#pragma once

#include "cli/command.h"

/* Each prints to standard output. */
void manual_print_man_page(void);
void manual_print_completion(void);
