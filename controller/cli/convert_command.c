/* `truce convert`: a net in another format, which the ending of the output's name chooses. */
#include <sys/stat.h>

#include "components/catalog.h"
#include "controller/cli/command.h"
#include "nets/formats/c_header.h"

typedef struct {
    const char *ending;
    const char *what;
    char *(*write)(const Net *net, GError **error);
} Format;

static const Format formats[] = {
    {".h", "a C header", c_header_write},
};

static const Format *find_format(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (command_file_is(path, formats[i].ending))
            return &formats[i];
    return NULL;
}

static Status refuse_ending(const Command *command, Screen *screen, const char *path)
{
    g_autoptr(GString) endings = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        g_string_append_printf(endings, "%s%s for %s", i ? ", " : "", formats[i].ending,
                               formats[i].what);
    return command_misused(command, screen, "the ending of %s names no format; use %s", path,
                           endings->str);
}

/* Under any name, and counting the files that the net uses. */
static bool is_part_of(const Net *net, const char *path)
{
    struct stat output;
    struct stat input;

    if (stat(path, &output) != 0)
        return false;
    for (unsigned i = 0; i < net->sources->len; i++) {
        const Source *source = net->sources->pdata[i];
        if (stat(source->path, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino)
            return true;
    }
    return false;
}

static Status convert(const Command *command, Screen *screen, const char *input, const char *output)
{
    const Format *format = find_format(output);
    if (!format)
        return refuse_ending(command, screen, output);

    g_autoptr(GError) error = NULL;
    g_autoptr(Net) net = net_load(input, catalog_read, &error);
    if (!net)
        return command_refuse(screen, error);
    if (is_part_of(net, output))
        return command_misused(command, screen, "%s is part of the input, so it is not overwritten",
                               output);

    /* The text goes to a new file, which then takes the place of the old. */
    g_autofree char *text = format->write(net, &error);
    if (!text || !g_file_set_contents(output, text, -1, &error))
        return command_refuse(screen, error);
    return STATUS_WELL;
}

static Status convert_main(const Command *command, Screen *screen, char **argv)
{
    g_autofree char *output = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         "Write this file, in the format that its ending names", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(GStrv) paths = command_parse(command, screen, options, argv);

    if (!paths)
        return STATUS_REFUSED;
    if (paths[1])
        return command_misused(command, screen, "one net at a time: '%s' is extra", paths[1]);
    if (command_file_is(paths[0], ".ini"))
        return command_misused(command, screen, "%s is a system; only a net can be converted",
                               paths[0]);
    if (!output)
        return command_misused(command, screen, "name the output with -o");
    return convert(command, screen, paths[0], output);
}

const Command command_convert = {
    .name = "convert",
    .operands = "NET -o FILE",
    .summary = "Write a net as a typed C header (.h).",
    .main = convert_main,
};
