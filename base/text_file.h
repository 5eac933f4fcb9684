/* A user's file, and its bytes as UTF-8 with "\n" line ends. Errors are ERROR_INPUT, and name the file. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

typedef struct {
    const char *name;   /* any that iconv knows; NULL takes UTF-8, UTF-16 and, failing those, Windows-1252 */
    gboolean no_option; /* the user has no --encoding for this file */
    gboolean assumed;   /* set where it came to Windows-1252 */
} Encoding;

typedef struct {
    const char *name; /* for messages */
    FILE *stream;
    GString *bytes; /* those read so far */
} TextFile;

/* Opens a file, or standard input for "-", and reads its first 64 KiB. Clear it whatever the result. */
gboolean text_file_open(const char *path, TextFile *file, GError **error);
void text_file_clear(TextFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextFile, text_file_clear)

/* Each of these reads the rest, once, and refuses more than `limit_bytes` in all. The first decodes it, and
 * the second gives the bytes as they are in a stream that can seek. */
char *text_file_read(TextFile *file, uint64_t limit_bytes, Encoding *encoding, GError **error);
FILE *text_file_to_stream(TextFile *file, uint64_t limit_bytes, GError **error);

/* Decodes bytes in memory. Drops a BOM, and takes CRLF and lone CRs. */
char *text_decode(const char *bytes, size_t length, const char *name, Encoding *encoding, GError **error);

/* The start of the warning for a file whose encoding was assumed, and the whole of it where --encoding helps.
 */
#define TEXT_ASSUMED "%s is not UTF-8, so Windows-1252 was assumed; if its letters come out wrong, "
#define TEXT_ASSUMED_WARNING TEXT_ASSUMED "name the encoding, as in --encoding cp1251"
