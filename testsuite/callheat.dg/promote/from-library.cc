// A shared library's exported functions get guards; its static one cannot be named.
// { dg-setup -library other }
//   { dg-final { count-indirect < 41000 } }
//   { dg-final { scan-remark {local.*: target unavailable} } }
// { dg-build default -set aggressive }
#include "other-unit.h"
