/* Counts puts: with labels and without, at every place in the ring, and into a full one. */
#include "counter.h"

DEFINE_COUNTER(count_put, (void *inbox, uint64_t time, const float *truth, const float *prediction),
               (inbox, time, truth, prediction))

int main(void) {
    enum { CAPACITY = 8, MOST_OUTPUTS = 3 };
    static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 24, 0, 0, ORDEVAL_NO_RANKS);
    static const float values[MOST_OUTPUTS] = {1, 2, 3};
    static uint64_t memory[ORDEVAL_INBOX_SIZE(MOST_OUTPUTS, CAPACITY) / 8];
    static uint64_t cells[ORDEVAL_SIZE(25, 0, 0, ORDEVAL_NO_RANKS) / 8];
    ordeval_evaluator *evaluators[MOST_OUTPUTS];
    calibrate();
    CHECK_OK(ordeval_init(cells, sizeof cells, &config, evaluators));
    evaluators[1] = evaluators[2] = evaluators[0];

    for (size_t outputs = 1; outputs <= MOST_OUTPUTS; outputs += 2) {
        ordeval_inbox *inbox;
        ordeval_drained drained;
        tally puts = {0};
        uint64_t lost;
        CHECK_OK(ordeval_inbox_init(memory, sizeof memory, outputs, CAPACITY, &inbox));
        for (int round = 0; round < 4; round++) {
            const float *truth = round % 2 ? values : NULL;
            for (int i = 0; i <= CAPACITY; i++) {
                tally_add(&puts, count_put((any_function)ordeval_inbox_put, inbox, i, truth, values));
            }
            CHECK_STATUS(ordeval_inbox_drain(inbox, evaluators, outputs, CAPACITY, &drained),
                         truth ? ORDEVAL_OK : ORDEVAL_SOME_REFUSED);
            CHECK(drained.frames == CAPACITY);
        }
        CHECK(ordeval_inbox_lost(inbox, &lost) == ORDEVAL_OK && lost == 4);
        printf("%s", outputs == 1 ? "One sample" : "A frame of three"), tally_print(&puts);
    }
    return 0;
}
