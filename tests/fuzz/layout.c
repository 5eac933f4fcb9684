/* Whatever a layout's text says, it is refused or becomes a problem whose own text gives that problem again.
 */
#include <stdint.h>

#include "db/model/layout.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    g_autofree char *text = g_strstrip(g_strndup(length ? (const char *)bytes : "", length));
    for (int i = 0; i < 2 * (KIND_DCT1 + 1); i++) {
        Problem problem = {.kind = (Kind)(i / 2), .placement = (Placement)(i % 2)};
        g_autoptr(GError) error = NULL;
        const gboolean made =
            layout_parse(text, &problem.layout, &error) && problem_settle_layout(&problem, &error);
        g_assert_true(made == (error == NULL));
        if (!made || !problem_has_layout(&problem))
            continue;
        g_autofree char *canonical = layout_to_text(&problem.layout);
        Problem again = problem;
        g_assert_true(layout_parse(canonical, &again.layout, NULL) && problem_settle_layout(&again, NULL));
        g_assert_cmpmem(&again.layout, sizeof(Layout), &problem.layout, sizeof(Layout));
    }
    return 0;
}
