/* Prints wrapped and sanitised text. */
#include "apps/cli/text.h"

#include <ctype.h>
#include <string.h>

enum { LINE_WIDTH = 80 };

void print_wrapped(const char *text, int column, int indent) {
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < indent ? indent - column : column > 0, "", length, text);
        text += length;
        text += strspn(text, " ");
    }
    putchar('\n');
}

void print_sanitized(const char *text, FILE *stream) {
    for (; *text; text++) putc(iscntrl((unsigned char)*text) ? '?' : *text, stream);
}
