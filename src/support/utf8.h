/* UTF-8, and text that should have been in it. */
#pragma once

#include "support/text.h"

/* The length of the sequence at `text`. A byte that starts no valid one stands for itself. */
size_t utf8_read(const char *text, uint32_t *code_point);
void utf8_put(HdText *text, uint32_t code_point);

/* Appends one character as a message shows it: a control character or a stray byte as <e4>. Returns
 * how many bytes it took. `at` ends in a NUL. */
size_t utf8_put_visible(HdText *text, const char *at);

/* By a byte-order mark, or by the NULs between its first letters. It takes UTF-32 for it too. */
bool utf8_is_really_utf16(HdBytes text);
