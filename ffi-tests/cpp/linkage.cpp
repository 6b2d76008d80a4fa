// The C header compiles as C++, with C linkage and the same enum widths.
#include <string_view>

#include "check.h"

static_assert(sizeof(ordeval_status) == 4);

int main() {
    CHECK(std::string_view(ordeval_status_name(ORDEVAL_NO_SAMPLES)) == "no samples");
}
