// Static, public and COMDAT targets in another unit are reached, with either linker.
// { dg-setup -units other }
//   { dg-final { count-indirect < 3000 } }
// { dg-build bfd -flags -fuse-ld=bfd }
// { dg-build gold -flags -fuse-ld=gold }
// { dg-build no-pie -flags {-fno-pie -no-pie} -lto no }
#include "other-unit.h"
