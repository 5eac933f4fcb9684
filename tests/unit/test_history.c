#include "reports/pages/naming.h"
#include "tests/support/simulation.h"

static History *follow(const Simulation *simulation, Order order)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) picks =
        select_runs(simulation->archive, (const char *const[]){"all", NULL}, SELECT_INCLUDED, &error);
    const HistoryOptions options = {.rule = {.threshold = 0.02}, .order = order};
    History *history = history_new(simulation->archive, picks, &options, &error);
    g_assert_no_error(error);
    return history;
}

/* "RUN VERDICT CAUSE, SEQUEL;" for each step, with runs counted from 1. */
static void assert_steps(const Simulation *simulation, Order order, const char *expected)
{
    g_autoptr(History) history = follow(simulation, order);
    g_autoptr(GString) text = g_string_new(NULL);
    const Timeline *timeline = history->timelines->pdata[0];
    for (guint i = 0; i < timeline->steps->len; i++) {
        const Step *step = timeline->steps->pdata[i];
        g_autofree char *cause = step_cause(step, VIEW_BRIEF);
        g_autofree char *sequel = step_sequel(step);
        g_string_append_printf(text, "%u %s %s, %s;", timeline_index(timeline, step->after->sitting) + 1,
                               step_verdict(step), cause, sequel);
    }
    g_assert_cmpstr(text->str, ==, expected);
}

static void test_fixed_by_a_later_version(void)
{
    for (int runs = 1; runs <= 5; runs += 4) {
        g_auto(Simulation) simulation = simulation_start(":memory:", 1);
        simulation_add(&simulation, runs, (Sketch){.noise = 0.005, .driver = "550.9"});
        simulation_add(&simulation, runs, (Sketch){.noise = 0.005, .driver = "550.54", .factor = 1.08});
        simulation_add(&simulation, runs, (Sketch){.noise = 0.005, .driver = "550.120", .factor = 1.08});
        simulation_add(&simulation, runs, (Sketch){.noise = 0.005, .driver = "580.1"});
        g_autofree char *expected = g_strdup_printf(
            "%d slower Driver 550.9 -> 550.54, fixed: Driver 580.1;%d faster Driver 550.120 -> 580.1, ;",
            runs + 1, 3 * runs + 1);
        assert_steps(&simulation, ORDER_TIME, expected);
        assert_steps(&simulation, ORDER_VERSION, expected);
    }
}

static void test_partly_fixed(void)
{
    g_auto(Simulation) simulation = simulation_start(":memory:", 1);
    simulation_add(&simulation, 1, (Sketch){.library = "1"});
    simulation_add(&simulation, 1, (Sketch){.library = "2", .factor = 1.5});
    simulation_add(&simulation, 1, (Sketch){.library = "3", .factor = 1.1});
    assert_steps(&simulation, ORDER_TIME, "2 slower Library 1 -> 2, not fixed;3 faster Library 2 -> 3, ;");
}

static void test_unexplained(void)
{
    const Sketch usual = {.noise = 0.005, .run_noise = 0.005, .launches = 3, .cases = 5};
    Sketch slow = usual, outlier = usual;
    slow.factor = 1.1, outlier.factor = 2;
    g_auto(Simulation) simulation = simulation_start(":memory:", 1);
    simulation_add(&simulation, 12, usual);
    simulation_add(&simulation, 1, outlier);
    simulation_add(&simulation, 12, usual);
    assert_steps(&simulation, ORDER_TIME, "");

    g_auto(Simulation) bump = simulation_start(":memory:", 1);
    simulation_add(&bump, 12, usual);
    simulation_add(&bump, 6, slow);
    simulation_add(&bump, 12, usual);
    assert_steps(&bump, ORDER_TIME,
                 "13 slower unexplained, gone from 2026-01-01 00:18;19 faster unexplained, ;");
}

static void test_unexplained_beside_a_version(void)
{
    g_auto(Simulation) simulation = simulation_start(":memory:", 1);
    simulation_add(&simulation, 3, (Sketch){.noise = 0.005, .launches = 3});
    simulation_add(&simulation, 3, (Sketch){.noise = 0.005, .launches = 3, .factor = 1.07});
    simulation_add(&simulation, 5, (Sketch){.noise = 0.005, .launches = 3, .factor = 1.07, .driver = "580"});
    assert_steps(&simulation, ORDER_TIME, "4 slower unexplained, not fixed;");
}

static void test_noise_is_no_step(void)
{
    g_auto(Simulation) simulation = simulation_start(":memory:", 1);
    simulation_add(&simulation, 40, (Sketch){.noise = 0.1, .run_noise = 0.05, .launches = 3});
    simulation_add(&simulation, 20,
                   (Sketch){.noise = 0.1, .run_noise = 0.05, .launches = 3, .driver = "580"});
    assert_steps(&simulation, ORDER_TIME, "");
}

static void spoil(Run *run)
{
    ((Attempt *)((Case *)((Target *)run->targets->pdata[0])->cases->pdata[0])->attempts->pdata[0])->status =
        STATUS_WRONG;
}

static void test_status(void)
{
    g_auto(Simulation) simulation = simulation_start(":memory:", 1);
    simulation_add(&simulation, 1, (Sketch){.library = "1"});
    simulation_add(&simulation, 1, (Sketch){.library = "2", .factor = 0.1, .adjust = spoil});
    simulation_add(&simulation, 1, (Sketch){.library = "3"});
    assert_steps(&simulation, ORDER_TIME, "2 wrong Library 1 -> 2, fixed: Library 3;3 ok Library 2 -> 3, ;");
}

static void test_libraries_that_took_turns(void)
{
    g_auto(Simulation) simulation = simulation_start(":memory:", 1);
    for (const char *night = "abc"; *night; night++) {
        simulation_add(&simulation, 1, (Sketch){.library = "1", .interleave = night});
        simulation_add(&simulation, 1, (Sketch){.library = "2", .interleave = night, .factor = 1.1});
    }
    assert_steps(&simulation, ORDER_AUTOMATIC, "4 slower Library 1 -> 2, not fixed;");
}

static void on_a_small_host(Run *run)
{
    g_clear_pointer(&((Target *)run->targets->pdata[0])->device_uuid, g_free);
    facts_set_integer(run->facts, "cpu_l3_bytes", 1 << 20);
}

static void on_a_large_host(Run *run)
{
    on_a_small_host(run);
    facts_set_integer(run->facts, "cpu_l3_bytes", 1 << 25);
}

static void test_hosts_of_one_name(void)
{
    g_auto(Simulation) simulation = simulation_start(":memory:", 1);
    simulation_add(&simulation, 3, (Sketch){.adjust = on_a_large_host});
    simulation_add(&simulation, 3, (Sketch){.adjust = on_a_small_host, .all_factor = 2});
    g_autoptr(History) history = follow(&simulation, ORDER_TIME);
    g_assert_cmpuint(history->timelines->len, ==, 2);
    assert_steps(&simulation, ORDER_TIME, "");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/history/fixed-by-a-later-version", test_fixed_by_a_later_version);
    g_test_add_func("/history/partly-fixed", test_partly_fixed);
    g_test_add_func("/history/unexplained", test_unexplained);
    g_test_add_func("/history/unexplained-beside-a-version", test_unexplained_beside_a_version);
    g_test_add_func("/history/noise-is-no-step", test_noise_is_no_step);
    g_test_add_func("/history/status", test_status);
    g_test_add_func("/history/libraries-that-took-turns", test_libraries_that_took_turns);
    g_test_add_func("/history/hosts-of-one-name", test_hosts_of_one_name);
    return g_test_run();
}
