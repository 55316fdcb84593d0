// A linker that drops unused sections keeps the training tables.
// { dg-setup -lto no -options "-ffunction-sections -fdata-sections -Wl,--gc-sections" }
//   { dg-final { scan-remark-times {promoted call} 3 } }
// { dg-build bfd -flags -Wl,-z,start-stop-gc }
// { dg-build gold -flags -fuse-ld=gold }
#include "three-targets.h"
