/* Reads truth and predictions from CSV text. Whatever it cannot be sure of ends the program. */
#ifndef CSV_H
#define CSV_H

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CSV_LINE_LIMIT = 4096 };

typedef struct {
    FILE *file;
    const char *name;
    unsigned long line;
    int last_byte, count, columns, truth, prediction;
    char text[CSV_LINE_LIMIT + 1], *fields[CSV_LINE_LIMIT + 1];
} csv;

_Noreturn static void csv_fail(const csv *input, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%lu: ", input->name, input->line);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

/* Splits the next line into trimmed, unquoted, lower-case fields. False at the end of the file. */
static bool csv_line(csv *input) {
    char *end = input->text;
    bool quoted = false;
    int byte = getc(input->file);
    if (byte == '\n' && input->last_byte == '\r') byte = getc(input->file);
    if (byte == EOF && !ferror(input->file)) return false;
    input->line++;
    input->count = 0;
    for (char *field = end;; byte = getc(input->file)) {
        bool last = byte == '\n' || byte == '\r' || byte == EOF;
        if (byte == EOF && ferror(input->file)) csv_fail(input, "%s", strerror(errno));
        if (byte == 0) csv_fail(input, "a zero byte; save the file as UTF-8 text");
        if (end > input->text + CSV_LINE_LIMIT) csv_fail(input, "the line is too long");
        if (last && quoted) csv_fail(input, "a quote is not closed on its line");
        if (last || (byte == ',' && !quoted)) {
            while (end > field && isspace((unsigned char)end[-1])) end--;
            *end++ = '\0';
            if (strncmp(field, "\xEF\xBB\xBF", 3) == 0) field += 3; /* A byte order mark. */
            input->fields[input->count++] = field + strspn(field, " \t");
            field = end;
            input->last_byte = byte;
            if (last) return true;
        } else if (byte == '"') {
            quoted = !quoted;
        } else {
            *end++ = (char)tolower(byte);
        }
    }
}

/* The column with this heading, or -1. */
static int csv_column(const csv *input, const char *heading) {
    int found = -1;
    for (int i = 0; i < input->count; i++) {
        if (strcmp(input->fields[i], heading) != 0) continue;
        if (found >= 0) csv_fail(input, "two columns are named \"%s\"", heading);
        found = i;
    }
    return found;
}

static bool parse_number(const char *text, float *number) {
    char *end;
    *number = strtof(text, &end);
    return end != text && *end == '\0';
}

/* Finds the columns from the first line. False if that line is a sample, not a header. */
static bool csv_header(csv *input) {
    float number;
    input->columns = input->count;
    input->truth = csv_column(input, "truth");
    input->prediction = csv_column(input, "prediction");
    if (input->truth >= 0 && input->prediction >= 0) return true;
    if (input->count != 2 || !parse_number(input->fields[0], &number)) {
        csv_fail(input, "expected a header with \"truth\" and \"prediction\", or two numbers, "
                        "separated by commas; this line starts \"%.40s\"", input->fields[0]);
    }
    input->truth = 0;
    input->prediction = 1;
    return false;
}

static float csv_number(const csv *input, int column, const char *role) {
    float number;
    if (parse_number(input->fields[column], &number)) return number;
    csv_fail(input, "%s \"%s\" is not a number", role, input->fields[column]);
}

/* Reads the next sample, passing over empty rows. False at the end of the file. */
static bool csv_next(csv *input, float *truth, float *prediction) {
    while (csv_line(input)) {
        int blanks = 0;
        while (blanks < input->count && !*input->fields[blanks]) blanks++;
        if (blanks == input->count) continue;
        if (input->columns == 0 && csv_header(input)) continue;
        if (input->count != input->columns) {
            csv_fail(input, "expected %d comma-separated fields, found %d", input->columns,
                     input->count);
        }
        *truth = csv_number(input, input->truth, "truth");
        *prediction = csv_number(input, input->prediction, "prediction");
        return true;
    }
    return false;
}

#endif
