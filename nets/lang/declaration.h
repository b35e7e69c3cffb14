/* The statements that declare a name. Each function starts after the keyword, and reads to the end
 * of the statement. */
#pragma once

#include "nets/lang/draft.h"

bool declaration_read_const(Draft *draft, Lexer *lexer);
bool declaration_read_type(Draft *draft, Lexer *lexer);
bool declaration_read_request(Draft *draft, Lexer *lexer);
bool declaration_read_reply(Draft *draft, Lexer *lexer);
bool declaration_read_action(Draft *draft, Lexer *lexer);
bool declaration_read_result(Draft *draft, Lexer *lexer);
bool declaration_read_event(Draft *draft, Lexer *lexer);
bool declaration_read_place(Draft *draft, Lexer *lexer);
