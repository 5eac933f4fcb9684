#include <stdio.h>
#include <string.h>

#include "cli/manual/manual.h"

GPtrArray *manual_options(const Command *command)
{
    GPtrArray *options = g_ptr_array_new();
    for (const GOptionEntry *option = command->options; option && option->long_name; option++)
        if (*option->long_name && !(option->flags & G_OPTION_FLAG_HIDDEN))
            g_ptr_array_add(options, (void *)option);
    return options;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "man") == 0) {
        manual_print_man_page();
    } else if (argc == 2 && strcmp(argv[1], "bash") == 0) {
        manual_print_completion();
    } else {
        fputs("usage: manual man|bash\n", stderr);
        return 2;
    }
    return fflush(stdout) != 0 || ferror(stdout);
}
