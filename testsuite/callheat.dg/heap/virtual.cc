// The same holds for a virtual call.
// { dg-setup -heap yes -units other }
//   { dg-final { scan-stderr apart } }
//   { dg-final { scan-remark {promoted call to .*make.*'s clone} } }
#ifdef UNIT_main
#define LISTS_HERE
#endif
#include "lists.h"

struct factory {
  virtual node *make() = 0;
};
extern factory *volatile the_factory;

#ifdef UNIT_other
struct node_factory : factory {
  NOINLINE node *make() override { return HIDE(new node); }
};
factory *volatile the_factory = new node_factory;
#else
INLINE void *hot_block() { return the_factory->make(); }
INLINE void *cold_block() { return the_factory->make(); }
INLINE void release(void *block) { delete static_cast<node *>(block); }
#endif
