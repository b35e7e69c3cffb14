/* Any bytes are a system or a clear error. Programs are looked for, and never started. */
#include "adaptors/joint/crossing.h"
#include "components/catalog.h"
#include "controller/system/graph.h"
#include "tests/fuzz/fuzz.h"

/* Commands are looked for without the reader. No quoting can make a path start at the root or pass
 * through ".." if each slash follows a letter, a digit, or a dot that stands alone. */
static bool stays_in_scratch(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bool after_name = i > 0 && g_ascii_isalnum(data[i - 1]);
        bool after_dot = i > 1 && data[i - 1] == '.' && data[i - 2] == ' ';
        if (data[i] == '/' && !after_name && !after_dot)
            return false;
    }
    return true;
}

/* The loader reads only the form of a `map` line. This compiles it. */
static void check_maps(const SystemJoint *joint)
{
    g_autofree JointSpec *spec = graph_joint_spec(joint);
    g_autoptr(GError) error = NULL;
    bool good =
        crossings_check_lines(spec->maps, spec->server, spec->clients, spec->n_clients, &error);

    fuzz_check_outcome(good, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!stays_in_scratch(data, size))
        return 0;
    g_setenv("PATH", FUZZ_SCRATCH "/bin", TRUE);

    const SystemCatalog catalog = {.types = catalog_types, .read = fuzz_read};
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = fuzz_source("input.ini", data, size, &error);
    g_autoptr(System) system = source ? system_parse(source, &catalog, &error) : NULL;

    fuzz_check_outcome(system, error);
    for (unsigned i = 0; system && i < system->joints->len; i++) {
        const SystemJoint *joint = system->joints->pdata[i];
        if (joint->adapts)
            check_maps(joint);
    }
    return 0;
}
