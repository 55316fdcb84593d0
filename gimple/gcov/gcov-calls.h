// Gives the training runtime the calls with which a program has gcov write or clear its counts.
#pragma once

namespace callheat {

// Points the unit's references to __gcov_dump and __gcov_reset at the runtime's functions.
void take_over_gcov_interface();

// Has libgcov write the unit's .gcda file too, and the runtime pass dumps and resets on to it.
void keep_libgcov();
// Keeps the unit from registering with libgcov.
void drop_libgcov();
// Once GCC has built the unit's gcov_info: lets it be removed if drop_libgcov was called.
void release_gcov_info();

}  // namespace callheat
