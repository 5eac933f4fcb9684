#include "cli/command.h"

#include <stdio.h>

#define COMMAND(name) extern const Command cmd_##name;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &cmd_##name,
const Command *const commands[] = {
#include "commands.inc"
    NULL,
};

const char *const command_group_titles[GROUP_COUNT] = {
    [GROUP_MEASURE] = "Measure",
    [GROUP_READ] = "Read the results",
    [GROUP_TRACK] = "Track regressions",
    [GROUP_ARCHIVE] = "Keep the archive",
};

void command_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "fftlab: warning: %s\n", message);
}
