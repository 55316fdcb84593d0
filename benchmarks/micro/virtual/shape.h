// Four equally common classes, whose methods are in another unit.
#pragma once

struct shape {
  virtual ~shape() = default;
  virtual unsigned area() const = 0;
  virtual unsigned edges() const = 0;
};

shape *make_shape(unsigned kind, unsigned size);
