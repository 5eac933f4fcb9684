/* One printer for each format. Only a printer knows its format, and it escapes in one place. */
#pragma once

#include <stdio.h>

#include "reports/print/page.h"

typedef struct {
    FILE *stream;       /* a failed write shows in ferror() */
    const char *folder; /* where a printer may put the files of figures; NULL leaves figures out */
} Destination;

typedef struct {
    const char *name; /* as --format has it */
    gboolean (*print)(const Page *page, const Destination *destination, GError **error);
} Printer;

extern const Printer printer_text, printer_markdown;
