// Lets the C checks take the C++ statuses and results.
#ifndef CHECK_HPP
#define CHECK_HPP

#include "check.h"
#include "ordeval.hpp"

inline void check_status(ordeval::Status status, ordeval_status expected, const char *text,
                         const char *file, int line) {
    check_status(status.code(), expected, text, file, line);
}

template <class T>
void check_status(const ordeval::Result<T> &result, ordeval_status expected, const char *text,
                  const char *file, int line) {
    check_status(result.status(), expected, text, file, line);
}

#endif
