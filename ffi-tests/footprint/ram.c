/* Prints "object|bytes". */
#include <stdio.h>

#include "ordeval.h"

static void print(const char *object, size_t bytes) {
    printf("%s|%lu\n", object, (unsigned long)bytes);
}

static size_t size(ordeval_config config, uint32_t window, uint32_t flags) {
    config.window = window, config.flags = flags;
    return ordeval_size(&config);
}

int main(void) {
    ordeval_config phq8 = ordeval_config_phq8(), window = phq8;
    window.window = 64;
    print("Any scale, ranks off", size(phq8, 0, ORDEVAL_NO_RANKS));
    print("7 levels, every measure", size(ordeval_config_ordinal(1, 7), 0, 0));
    print("PHQ-8 (25 levels), every measure", size(phq8, 0, 0));
    print("PHQ-8, with fixed bins", size(phq8, 0, ORDEVAL_FIXED_BINS));
    print("PHQ-8, with intervals", size(phq8, 0, ORDEVAL_INTERVALS));
    print("PHQ-8, window of 64", ordeval_size(&window));
    print("PHQ-8, monitor with a window of 64", ordeval_monitor_size(&window, NULL));
    print("Arousal (64 levels), every measure", size(ordeval_config_affect(), 0, 0));
    print("Arousal in 16 levels, every measure", size(ordeval_config_continuous(-1, 1, 16), 0, 0));
    print("Arousal, window of 250", size(ordeval_config_affect(), 250, 0));
    print("`ordeval_moments`", sizeof(ordeval_moments));
    print("`ordeval_questionnaire`", sizeof(ordeval_questionnaire));
    return 0;
}
