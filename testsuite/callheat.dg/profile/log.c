// `log` names the directory that receives the decisions.
// { dg-build default -profile gcov -set log=. -lto no }
//   { dg-final { compare_count {decision logs} [llength [glob -nocomplain *.json]] == 1 } }
#include "three-targets.h"
