// GCC's profile pass ignores the edges that leave a musttail call, so the flow through the call is
// solved as zero, and with it that of the blocks before. A marker before the call gives that flow a
// fake edge to the exit.
#pragma once

namespace callheat {

// Before the profile pass, in the current function of both builds.
void mark_forced_tail_calls();

// After it: removes the markers, and gives the calls and the code after them their counts.
void unmark_forced_tail_calls();

}  // namespace callheat
