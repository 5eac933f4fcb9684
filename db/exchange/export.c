#include "db/exchange/export.h"

#include "db/exchange/writers.h"

const char *const export_format_names[] = {"csv", "json", "gbench", NULL};
static const Writer *const writers[] = {&csv_writer, &json_writer, &gbench_writer};

static void write_run(const Writer *writer, Output *output, const Run *run)
{
    if (writer->write_run)
        writer->write_run(output, run);
    for (guint t = 0; writer->write_case && t < run->targets->len; t++) {
        const Target *target = g_ptr_array_index(run->targets, t);
        for (guint c = 0; c < target->cases->len; c++)
            writer->write_case(output, run, target, g_ptr_array_index(target->cases, c));
    }
}

gboolean export_picks(Archive *archive, const GPtrArray *picks, ExportFormat format, FILE *stream,
                      GError **error)
{
    const Writer *writer = writers[format];
    Output output = {.stream = stream, .runs = picks->len};
    for (guint i = 0; i < picks->len && !ferror(stream); i++) {
        g_autoptr(Run) run = select_load(archive, g_ptr_array_index(picks, i), error);
        if (!run)
            return FALSE;
        if (i == 0)
            writer->begin(&output, run);
        write_run(writer, &output, run);
    }
    fputs(writer->end, stream);
    return TRUE;
}

char *export_to_text(const Run *run, ExportFormat format)
{
    char *text = NULL;
    size_t length;
    Output output = {.stream = open_memstream(&text, &length), .runs = 1};
    if (!output.stream)
        g_error("out of memory");
    writers[format]->begin(&output, run);
    write_run(writers[format], &output, run);
    fputs(writers[format]->end, output.stream);
    fclose(output.stream);
    return text;
}
