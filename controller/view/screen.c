#include "controller/view/screen.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "controller/view/phrase.h"

#define ERASE_RIGHT "\033[K"
#define ERASE_BELOW "\033[J"
#define HIDE_CURSOR "\033[?25l"
#define SHOW_CURSOR "\033[?25h"
#define BOLD_RED "\033[1;31m"
#define PLAIN "\033[m"

static bool is_terminal(int fd)
{
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

Screen screen_open(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    bool colour = !no_colour || !*no_colour;

    return (Screen){
        .live = is_terminal(STDOUT_FILENO),
        .colour = colour && is_terminal(STDOUT_FILENO),
        .error_colour = colour && is_terminal(STDERR_FILENO),
    };
}

static void put(Screen *screen, const char *text)
{
    if (fputs(text, stdout) == EOF || fflush(stdout) == EOF)
        screen->closed = true;
}

void screen_erase_frame(Screen *screen)
{
    if (screen->framed)
        put(screen, ERASE_BELOW);
    screen->framed = false;
}

void screen_picture(Screen *screen, const char *lines)
{
    screen_erase_frame(screen);
    put(screen, lines);
}

static void append_lines(GString *out, const char *lines)
{
    phrase_lines(out, lines);
    if (*lines && !g_str_has_suffix(lines, "\n"))
        g_string_append_c(out, '\n');
}

void screen_print(Screen *screen, const char *lines)
{
    g_autoptr(GString) safe = g_string_new(NULL);

    append_lines(safe, lines);
    screen_picture(screen, safe->str);
}

void screen_error(Screen *screen, const char *label, const char *lines)
{
    g_autoptr(GString) safe = g_string_new(NULL);

    if (label)
        g_string_printf(safe, screen->error_colour ? BOLD_RED "%s:" PLAIN " " : "%s: ", label);
    append_lines(safe, lines);
    screen_erase_frame(screen);
    fputs(safe->str, stderr);
}

void screen_size(unsigned *columns, unsigned *rows)
{
    struct winsize size = {0};

    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);

    /* Erasing to the right of a full line would take its last character, and the cursor has a line
     * of its own. */
    *columns = (size.ws_col ? size.ws_col : 80) - 1;
    *rows = (size.ws_row ? size.ws_row : 24) - 1;
}

/* Each line is written over the old one rather than after erasing it, so nothing flickers. */
void screen_frame(Screen *screen, const char *lines)
{
    g_autoptr(GString) out = g_string_new(HIDE_CURSOR ERASE_RIGHT);
    unsigned n_lines = 0;

    for (const char *end = NULL; (end = strchr(lines, '\n')); lines = end + 1, n_lines++)
        g_string_append_printf(out, "\n%.*s" ERASE_RIGHT, (int)(end - lines), lines);
    if (n_lines == 0)
        return;
    g_string_append_printf(out, ERASE_BELOW "\r\033[%uA" SHOW_CURSOR, n_lines);
    put(screen, out->str);
    screen->framed = true;
}
