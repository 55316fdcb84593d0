// A wrong option is an error that says what to do.
// { dg-setup -profile none -lto no }
// { dg-build key -set max-target=2 -error {unknown option 'max-target'; did you mean 'max-targets'} }
// { dg-build number -set max-targets=99 -error {bad value '99' for option 'max-targets'; it takes 1 to 32} }
// { dg-build choice -set mode=all -error {it takes both.calls.tables.none} }
// { dg-build flag -set peel=maybe -error {bad value 'maybe'} }
// { dg-build last-wins -profile gcov -set {max-targets=1 max-targets=3} }
//   { dg-final { count-indirect == 0 } }
// { dg-build absent-profile -set profile=absent }
//   { dg-final { scan-remark {compiling without a profile} } }
// { dg-build tool -profile callheat -set covrage=1 -error {did you mean 'coverage'} }
#include "three-targets.h"
