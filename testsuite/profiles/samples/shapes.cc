// A virtual call on a line that also has an inlined direct call, within a local function.
#include <memory>
#include <vector>

struct shape {
  virtual ~shape() = default;
  virtual int sides() const = 0;
};
struct triangle : shape {
  int sides() const override { return 3; }
};
struct square : shape {
  int sides() const override { return 4; }
};

static int count_sides(const std::vector<std::unique_ptr<shape>> &shapes) {
  int sum = 0;
  for (std::size_t i = 0; i < shapes.size(); i++)
    sum += shapes[i]->sides();
  return sum;
}

int main() {
  std::vector<std::unique_ptr<shape>> shapes(1000);
  for (int i = 0; i < 1000; i++)
    shapes[i].reset(i % 10 < 7 ? static_cast<shape *>(new triangle) : new square);
  return count_sides(shapes) != 3300;
}
