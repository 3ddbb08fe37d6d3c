/* Writes what was measured as CSV. With several recordings, the first column names the file. */
#include "lib/analysis/analysis.h"

#include <math.h>

/* An apostrophe keeps a spreadsheet from taking a name for a formula. */
static void write_text(FILE *stream, const char *text) {
    bool formula = text[0] && strchr("=+-@\t\r", text[0]) && !decimal_read(text, &(Decimal){0});
    bool quoted = formula || strpbrk(text, "\",;\t\r\n") != NULL;
    fprintf(stream, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"') fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quoted ? "\"," : ",", stream);
}

static void write_number(FILE *stream, double value, char end) {
    char text[DECIMAL_CAPACITY] = "";
    if (value == floor(value) && fabs(value) <= 0x1p53)
        snprintf(text, sizeof text, "%.0f", value + 0.0);
    else if (isfinite(value))
        decimal_from_double(text, value);
    fputs(text, stream);
    fputc(end, stream);
}

static void write_measures(FILE *stream, const Analysis *analysis, size_t row) {
    for (size_t i = 0; i < analysis->column_count; i++) {
        const AnalysisColumn *column = &analysis->columns[i];
        const char end = i + 1 < analysis->column_count ? ',' : '\n';
        if (!column->measure || column->measure->type != VOLERY_TYPE_CHOICE || isnan(column->values[row])) {
            write_number(stream, column->values[row], end);
            continue;
        }
        const char *choice = column->measure->choices;
        for (int place = 0; place < (int)column->values[row]; place++) choice += strcspn(choice, "|") + 1;
        fprintf(stream, "%.*s%c", (int)strcspn(choice, "|"), choice, end);
    }
}

static void write_point(FILE *stream, const Array *curve, size_t row) {
    const CurvePoint *point = (const CurvePoint *)curve->items + row;
    write_number(stream, point->frame, ',');
    write_number(stream, point->x, ',');
    write_number(stream, point->y, '\n');
}

static void write_turner(FILE *stream, const Analysis *analysis, size_t row) {
    const volery_turner *turner = &analysis->turners[row];
    write_number(stream, (double)row + 1, ',');
    write_text(stream, motion_animal_name(&analysis->motion, turner->id));
    write_number(stream, turner->delay, ',');
    write_number(stream, turner->distance, '\n');
}

static void write_animal(FILE *stream, const Analysis *analysis, size_t row) {
    write_text(stream, analysis->motion.table.animals[row].name);
    for (int i = 0; i < ANIMAL_COLUMN_COUNT; i++)
        write_number(stream, analysis->animals[row].values[i], i + 1 < ANIMAL_COLUMN_COUNT ? ',' : '\n');
}

void analysis_write_table(FILE *stream, AnalysisTable table, const Analysis *analyses, size_t count) {
    static const char *const headers[] = {
        "", "frame,distance,correlation\n", "frame,n,anisotropy\n", "rank,id,delay,distance\n",
        "id,frames,mean_speed,ahead,from_centre,border_share,leadership,pairs\n"};
    fprintf(stream, "%s%s", count > 1 ? "file," : "", headers[table]);
    for (size_t i = 0; table == TABLE_MEASURES && i < analyses->column_count; i++)
        fprintf(stream, "%s%c", analyses->columns[i].key, i + 1 < analyses->column_count ? ',' : '\n');
    for (const Analysis *analysis = analyses; analysis < analyses + count; analysis++) {
        const size_t rows[] = {analysis->frames_used, analysis->correlation.count, analysis->anisotropy.count,
                               analysis->turner_count, analysis->motion.table.animal_count};
        for (size_t row = 0; row < rows[table]; row++) {
            if (count > 1) write_text(stream, analysis->name);
            switch (table) {
            case TABLE_MEASURES: write_measures(stream, analysis, row); break;
            case TABLE_CORRELATION: write_point(stream, &analysis->correlation, row); break;
            case TABLE_ANISOTROPY: write_point(stream, &analysis->anisotropy, row); break;
            case TABLE_ANIMALS: write_animal(stream, analysis, row); break;
            case TABLE_TURN: write_turner(stream, analysis, row); break;
            }
        }
    }
}
