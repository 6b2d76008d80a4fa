/* Statuses keep their numbers and width in C, and every number has a name. So has the version. */
#include <string.h>

#include "check.h"

int main(void) {
    CHECK(sizeof(ordeval_status) == 4);
    CHECK(ORDEVAL_OK == 0);
    CHECK(ORDEVAL_TRUTH_NAN == 10);
    CHECK(strcmp(ordeval_status_name(ORDEVAL_TRUTH_NAN), "truth is NaN") == 0);
    CHECK(strcmp(ordeval_status_name(-1), "unknown status") == 0);
    CHECK(strcmp(ordeval_version(), ORDEVAL_VERSION) == 0);
    return 0;
}
