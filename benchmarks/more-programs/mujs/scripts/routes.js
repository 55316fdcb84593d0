// Finds the cheapest routes across a weighted grid, with a binary heap.
function Heap() { this.items = []; }

Heap.prototype.push = function (item) {
  var items = this.items, at = items.length;
  for (; at > 0 && items[(at - 1) >> 1].cost > item.cost; at = (at - 1) >> 1)
    items[at] = items[(at - 1) >> 1];
  items[at] = item;
};

Heap.prototype.pop = function () {
  var items = this.items, top = items[0], last = items.pop(), at = 0, child;
  while ((child = 2 * at + 1) < items.length) {
    if (child + 1 < items.length && items[child + 1].cost < items[child].cost) child++;
    if (items[child].cost >= last.cost) break;
    items[at] = items[child];
    at = child;
  }
  if (items.length) items[at] = last;
  return top;
};

function route(tolls, width, start) {
  var best = tolls.map(function () { return Infinity; }), heap = new Heap();
  var steps = [1, -1, width, -width];
  heap.push({cell: start, cost: 0});
  while (heap.items.length) {
    var here = heap.pop();
    for (var i = 0; i < steps.length; i++) {
      var cell = (here.cell + steps[i] + tolls.length) % tolls.length;
      var cost = here.cost + tolls[cell];
      if (cost < best[cell]) {
        best[cell] = cost;
        heap.push({cell: cell, cost: cost});
      }
    }
  }
  return best.reduce(function (sum, cost) { return sum + cost; }, 0);
}

var tolls = [];
while (tolls.length < 900) tolls.push(1 + pick(20));
for (var round = 0; round < SIZE; round++) emit(route(tolls, 30, pick(900)));
