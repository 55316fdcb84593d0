// With no profile, the plugin changes nothing and says nothing.
// { dg-setup -profile none -lto no }
//   { dg-final { same-as-gcc } }
//   { dg-final { scan-remark-not callheat: } }
// { dg-build plugin-alone }
// { dg-build missing-profile -use-flags {-fprofile-use -Wno-missing-profile} }
// { dg-build unoptimized -use-flags -O0 }
#include "three-targets.h"
