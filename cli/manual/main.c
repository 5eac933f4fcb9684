#include <stdio.h>
#include <string.h>

#include "cli/manual/manual.h"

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
