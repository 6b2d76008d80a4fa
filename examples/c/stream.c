/* Streams truth,prediction rows through an evaluator, and prints running scores. */
#define _POSIX_C_SOURCE 200809L
#include <sys/stat.h>
#include <unistd.h>

#include "csv.h"
#include "demo.h"

static const char USAGE[] =
    "Usage: stream [OPTION]... [FILE]\n"
    "Scores CSV rows from FILE or a pipe, or with no input, a generated trace. The rows are\n"
    "truth,prediction, or have a header that names those two columns. A bad row stops the run.\n\n"
    "  --ordinal MIN MAX             truth is a whole number in this range (default: -4 4)\n"
    "  --continuous MIN MAX LEVELS   truth is any number in this range, ranked in LEVELS bins\n"
    "  --every N                     print the scores after every N rows (default: 1000)\n"
    "  --digits N                    significant digits, up to 17 (default: 5)\n";

_Noreturn static void fail(const char *subject, const char *problem) {
    fprintf(stderr, "stream: %s: %s\n", subject, problem);
    exit(2);
}

/* The `index`th value after an option. */
static float number(char **option, int index) {
    float value;
    if (option[index] && parse_number(option[index], &value)) return value;
    fail(*option, "a number is missing; see --help");
}

static int32_t integer(char **option, int index, float min, float max) {
    float value = number(option, index);
    if (value >= min && value <= max && value == (float)(int32_t)value) return (int32_t)value;
    fail(*option, "needs a whole number in its range; see --help");
}

/* A score that left out a row would look better than it is, so a refusal ends the run. */
static void check_row(const csv *input, ordeval_status status) {
    const char *truth = input->fields[input->truth], *name = ordeval_status_name(status);
    if (status == ORDEVAL_WILD_PREDICTION) {
        fprintf(stderr, "%s:%lu: warning: %s\n", input->name, input->line, name);
    } else if (status == ORDEVAL_TRUTH_OFF_SCALE) {
        csv_fail(input, "%s (%s); set the scale with --ordinal or --continuous", name, truth);
    } else if (status != ORDEVAL_OK) {
        csv_fail(input, "%s", name);
    }
}

/* False if standard input is a terminal or the null device. */
static bool stdin_is_redirected(void) {
    struct stat input;
    return fstat(STDIN_FILENO, &input) == 0 && !S_ISCHR(input.st_mode);
}

int main(int argc, char **argv) {
    /* An ordinal scale refuses any truth that is not on it, so this default cannot mislead. */
    ordeval_config config = ordeval_config_ordinal(TRACE_MIN, TRACE_MAX);
    const char *path = NULL;
    int32_t every = 1000, digits = 5;
    for (char **word = argv + 1; word < argv + argc; word++) {
        if (strcmp(*word, "--ordinal") == 0) {
            int32_t min = integer(word, 1, -1e7f, 1e7f);
            config = ordeval_config_ordinal(min, integer(word, 2, -1e7f, 1e7f));
            word += 2;
        } else if (strcmp(*word, "--continuous") == 0) {
            float min = number(word, 1), max = number(word, 2);
            config = ordeval_config_continuous(min, max, (uint32_t)integer(word, 3, 1, 1e7f));
            word += 3;
        } else if (strcmp(*word, "--every") == 0) {
            every = integer(word++, 1, 1, 1e9f);
        } else if (strcmp(*word, "--digits") == 0) {
            digits = integer(word++, 1, 1, 17);
        } else if (strcmp(*word, "--help") == 0) {
            return fputs(USAGE, stdout) == EOF;
        } else if (path || strncmp(*word, "--", 2) == 0) {
            fail(*word, "unexpected argument; see --help");
        } else {
            path = *word;
        }
    }

    size_t size = ordeval_size(&config);
    if (size == 0) fail("invalid scale", "needs MIN below MAX, and 2 to 4096 levels");
    void *memory = malloc(size);
    ordeval_evaluator *evaluator;
    ordeval_status status = ordeval_init(memory, size, &config, &evaluator);
    if (status != ORDEVAL_OK) fail("cannot make an evaluator", ordeval_status_name(status));

    static csv input = {.name = "standard input"};
    input.file = stdin;
    if (path && strcmp(path, "-") != 0) {
        input.name = path;
        input.file = fopen(path, "rb");
        if (!input.file) fail(path, strerror(errno));
    }

    float truth, prediction;
    long rows = 0;
    if (path || stdin_is_redirected()) {
        while (csv_next(&input, &truth, &prediction)) {
            check_row(&input, ordeval_push(evaluator, truth, prediction));
            if (++rows % every == 0) print_scores(evaluator, digits);
        }
        if (rows == 0) fail(input.name, "no samples");
    } else {
        fputs("stream: no input, so scoring a generated trace\n", stderr);
        for (trace state = {0}; rows < TRACE_LENGTH;) {
            trace_next(&state, &truth, &prediction);
            status = ordeval_push(evaluator, truth, prediction);
            if (status != ORDEVAL_OK) fail("generated trace", ordeval_status_name(status));
            if (++rows % every == 0) print_scores(evaluator, digits);
        }
    }
    if (rows % every != 0) print_scores(evaluator, digits);
    free(memory);
    return ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
