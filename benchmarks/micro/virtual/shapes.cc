#include "shape.h"

template <unsigned Edges>
struct polygon : shape {
  explicit polygon(unsigned side) : side(side) {}
  unsigned area() const override { return side * side * Edges; }
  unsigned edges() const override { return side + Edges; }
  unsigned side;
};

shape *make_shape(unsigned kind, unsigned size) {
  switch (kind % 4) {
  case 0:
    return new polygon<3>(size);
  case 1:
    return new polygon<4>(size);
  case 2:
    return new polygon<5>(size);
  default:
    return new polygon<7>(size);
  }
}
