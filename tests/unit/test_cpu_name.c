#include <glib.h>

#include "collectors/cpu_name.h"

#define ARM(implementer, part)                                                                               \
    "processor\t: 0\nBogoMIPS\t: 2000.00\nFeatures\t: fp asimd cpuid\nCPU implementer\t: " implementer       \
    "\nCPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: " part "\nCPU revision\t: 0\n\n"

static void expect(const char *cpuinfo, const char *wanted)
{
    g_autofree char *name = cpu_name_from(cpuinfo);
    g_assert_cmpstr(name, ==, wanted);
}

static void test_a_stated_name_is_kept(void)
{
    expect("cpu family\t: 6\nmodel\t\t: 143\nmodel name\t: Acme(R) 9000 \ncpu MHz\t: 2000\n", "Acme(R) 9000");
    expect("processor\t: 0\ncpu\t\t: POWER9, altivec supported\n", "POWER9, altivec supported");
    expect(ARM("0x41", "0xd08") "Model\t\t: Raspberry Pi 4\n", "Raspberry Pi 4");
    expect("processor\t: 0\nisa\t\t: rv64imafdc\nuarch\t\t: sifive,u74-mc\n", "sifive,u74-mc");
    expect("processor\t: 0\n", NULL);
}

static void test_arm_cores_are_named_by_their_numbers(void)
{
    expect(ARM("0x41", "0xd4f") ARM("0x41", "0xd4f"), "Arm Neoverse-V2");
    expect(ARM("0x46", "0x001"), "Fujitsu A64FX");
    expect(ARM("0x41", "0xd87") ARM("0x41", "0xd85") ARM("0x41", "0xd87"),
           "Arm Cortex-A725 + Arm Cortex-X925");
    expect(ARM("0x7f", "0x012"), "Arm CPU 0x7f:0x012");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cpu_name/a_stated_name_is_kept", test_a_stated_name_is_kept);
    g_test_add_func("/cpu_name/arm_cores_are_named_by_their_numbers",
                    test_arm_cores_are_named_by_their_numbers);
    return g_test_run();
}
