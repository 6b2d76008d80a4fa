// ordeval for C++17 and later: header-only, with no need of exceptions or RTTI.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Each method forwards to the C function that it names, and ordeval.h documents that function.
// Only the types and functions that use std::vector or std::string allocate. A freestanding build
// leaves those out.
#ifndef ORDEVAL_HPP
#define ORDEVAL_HPP

#include "ordeval/arrays.hpp"
#include "ordeval/evaluator.hpp"
#include "ordeval/fleet.hpp"
#include "ordeval/inbox.hpp"
#include "ordeval/monitor.hpp"
#include "ordeval/questionnaire.hpp"

#endif
