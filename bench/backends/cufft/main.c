#include "bench/backends/cufft/cufft.h"

static Plan *plan(const CaseSpec *spec, G_GNUC_UNUSED Operands operands, GError **error)
{
    return plan_new(&spec->problem, cuda_stream(), error);
}

static const Backend backend = {
    .name = "cufft",
    .runtime = &cuda_runtime,
    .first_plan_differs = TRUE,
    .load = library_load,
    .describe = library_describe,
    .plan = plan,
    .execute = plan_execute,
    .describe_plan = plan_describe,
    .destroy = plan_free,
    .measure_published = published_measure,
    .measure_ladder = ladder_measure,
};

int main(int argc, char **argv)
{
    return worker_main(&backend, argc, argv);
}
