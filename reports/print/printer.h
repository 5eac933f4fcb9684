/* One printer for each format. Only a printer knows its format, and it escapes in one place. */
#pragma once

#include <stdio.h>

#include "reports/print/page.h"

typedef struct {
    FILE *stream;       /* a failed write shows in ferror() */
    const char *folder; /* where a printer may put the files of figures; NULL leaves figures out */
} Destination;

/* Which page of a result a printer takes. */
typedef enum {
    FOR_PEOPLE,
    FOR_PROGRAMS, /* tables of records */
    FOR_CI,       /* a table of tests */
} Audience;

typedef struct {
    const char *name; /* as --format has it */
    Audience audience;
    gboolean (*print)(const Page *page, const Destination *destination, GError **error);
} Printer;

extern const Printer printer_text, printer_markdown;
