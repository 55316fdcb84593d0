// What a column of results is rounded to and summed up by.
#pragma once

#include "formula.h"

enum class rounding { none, tens, hundreds, thousands, percent, flag };
value rounded(value, rounding);

using total_function = value (*)(value so_far, value next);
// One of "sum", "max" and "odd".
total_function find_total(const char *name);
