/* The lists that name resources. All those of one net have the same fields, of the same kinds. */
#pragma once

#include "nets/lang/draft.h"

/* Reads a keyword such as `holds`, and the list after it, which picks from `fields`. */
bool resource_read(Draft *draft, Lexer *lexer, const truce_field *fields, unsigned n_fields,
                   Mode mode, Access *access);

/* Reads the rest of a `spare` statement. */
bool resource_read_spare(Draft *draft, Lexer *lexer);
