// What the audit library, which is C, and the tool agree on.
#pragma once

// The environment variable that holds the tool's path.
#define CALLHEAT_HOOK_TOOL_VARIABLE "CALLHEAT_HOOK_TOOL"

// The library runs: TOOL CALLHEAT_WRAPPER_ARGUMENT DRIVER_PATH ARGV0 ARGUMENT...
#define CALLHEAT_WRAPPER_ARGUMENT "--wrap-compiler"
