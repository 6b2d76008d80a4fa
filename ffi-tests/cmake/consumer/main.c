/* Exits with 0 if the library works. It prints nothing, so that it links on bare metal too. */
#include <ordeval.h>
#include <string.h>

#if ORDEVAL_VERSION_MAJOR == 0 && ORDEVAL_VERSION_MINOR < 1
#error "this program needs ordeval 0.1"
#endif

int main(void) {
    static const ordeval_config config = ORDEVAL_CONFIG_ORDINAL(0, 4, 0, 0, 0);
    static uint64_t memory[ORDEVAL_SIZE_ORDINAL(0, 4, 0, 0, 0) / 8];
    static const float truth[] = {0, 1, 2, 3}, prediction[] = {0, 1, 2, 4};
    ordeval_evaluator *evaluator;
    double rmse, tau;
    if (strcmp(ordeval_version(), ORDEVAL_VERSION) != 0) return 2;
    return ordeval_init(memory, sizeof memory, &config, &evaluator) ||
           ordeval_push_many(evaluator, truth, prediction, 4) || ordeval_rmse(evaluator, &rmse) ||
           ordeval_kendall_tau_b(evaluator, &tau) || rmse != 0.5 || tau != 1;
}
