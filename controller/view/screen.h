/* Standard output and standard error: lines that stay, and on a terminal a frame below them that is
 * drawn over and over.
 *
 * The terminal is never put in a mode, so there is nothing to restore however Truce ends. Between
 * frames the cursor rests on an empty line above the frame. Whatever a program writes to standard
 * error therefore lands there and pushes the next frame down, instead of being drawn over.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    bool live;         /* Standard output is a terminal that can show a frame. */
    bool colour;       /* On standard output. */
    bool error_colour; /* On standard error. */
    bool closed;       /* A write to standard output has failed. */
    bool framed;       /* A frame is showing. */
} Screen;

Screen screen_open(void);

/* These write whole lines, in place of any frame. Control characters in them are spelled out. */
void screen_print(Screen *screen, const char *lines);
void screen_error(Screen *screen, const char *label, const char *lines);

/* The room for a frame. */
void screen_size(unsigned *columns, unsigned *rows);

/* These two trust their lines, which may have colours: the first makes them the frame, and they
 * must fit; the second leaves them standing. */
void screen_frame(Screen *screen, const char *lines);
void screen_picture(Screen *screen, const char *lines);

void screen_erase_frame(Screen *screen);
