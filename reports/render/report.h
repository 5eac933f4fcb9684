/* The PDF report. Runs are copied into a private archive in memory, and the templates query that.
 *
 *     report_new -> report_add_picks, report_add_reference, tables of your own -> report_render */
#pragma once

#include "db/select.h"

typedef struct Report Report;

typedef enum {
    REFERENCE_IF_NO_GPU, /* where the runs added so far measured no GPU */
    REFERENCE_ALWAYS,
    REFERENCE_NEVER,
} ReferenceMode;

/* Fails if gnuplot or pdflatex is missing, or `pdf_path` cannot be written. Call it before any long work. */
gboolean report_check(const char *pdf_path, GError **error);

/* Empty, with the tables of templates/tables/ waiting to be filled. */
Report *report_new(GError **error);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* For filling those tables. Row ids differ from the source archive's: name a run by its uuid. */
Archive *report_archive(Report *report);
sqlite3 *report_connection(Report *report);

gboolean report_add_run(Report *report, const Run *run, GError **error);
gboolean report_add_picks(Report *report, Archive *archive, const GPtrArray *picks, GError **error);

/* Adds the runs shipped in configs/reference/, marked as reference data. */
gboolean report_add_reference(Report *report, ReferenceMode mode, GError **error);

/* Writes the PDF, whole or not at all. `sources`, if not NULL, names a new folder in which to leave the TeX,
 * the figures and their data. A report is rendered once. */
gboolean report_render(Report *report, const char *pdf_path, const char *sources, GError **error);

/* Draws one figure on its own, with gnuplot alone: templates/NAME.gp, from the queries of templates/NAME.sql.
 * `path` ends in .pdf, .png or .svg. */
gboolean report_plot(Report *report, const char *name, const char *path, GError **error);
