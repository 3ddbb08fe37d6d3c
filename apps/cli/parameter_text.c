/* Formats the range and the value of a parameter. */
#include "apps/cli/parameter_text.h"

#include <stdio.h>

static Phrase choices_phrase(const char *choices) {
    Phrase phrase = {""};
    for (size_t length = 0; *choices && length + 2 < sizeof phrase.text; choices++) {
        if (*choices == '|') phrase.text[length++] = ',';
        phrase.text[length++] = (char)(*choices == '|' ? ' ' : *choices);
    }
    return phrase;
}

Phrase parameter_range(const volery_parameter *parameter) {
    Phrase phrase = {""};
    const char *unit = parameter->unit ? parameter->unit : "";
    double maximum = parameter->maximum;
    switch (parameter->type) {
    case VOLERY_TYPE_NUMBER:
    case VOLERY_TYPE_INTEGER:
        snprintf(phrase.text, sizeof phrase.text, "%.16g to %.16g%s%s", parameter->minimum, maximum,
                 unit[0] ? " " : "", unit);
        break;
    case VOLERY_TYPE_BOOLEAN: return choices_phrase("true|false");
    case VOLERY_TYPE_CHOICE: return choices_phrase(parameter->choices);
    case VOLERY_TYPE_COLOR: return (Phrase){"#rrggbb"};
    case VOLERY_TYPE_FILE: return (Phrase){"a file, or the name of an asset"};
    case VOLERY_TYPE_TEXT:
        snprintf(phrase.text, sizeof phrase.text, "text of up to %.0f bytes", maximum);
        break;
    case VOLERY_TYPE_POINTS: snprintf(phrase.text, sizeof phrase.text, "up to %.0f points", maximum); break;
    case VOLERY_TYPE_LIST: snprintf(phrase.text, sizeof phrase.text, "up to %.0f records", maximum); break;
    }
    return phrase;
}

Phrase parameter_value(const volery_parameter *parameter, const char *text) {
    Phrase phrase = {"null"};
    if (text)
        snprintf(phrase.text, sizeof phrase.text, "%s", text[0] ? text : "\"\"");
    else if (parameter->follows)
        snprintf(phrase.text, sizeof phrase.text, "follows %s", parameter->follows);
    return phrase;
}
