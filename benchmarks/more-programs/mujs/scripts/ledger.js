// Builds orders, sends them through JSON, and renders a report for each customer.
var words = TEXT.split(" ");

function order(id) {
  var lines = [];
  for (var n = 1 + pick(5); n > 0; n--)
    lines.push({item: words[pick(words.length)], count: 1 + pick(9), cents: pick(9000)});
  return {id: id, customer: words[pick(60)], state: pick(4), lines: lines};
}

function total(entry) {
  var sum = entry.lines.reduce(function (s, line) { return s + line.count * line.cents; }, 0);
  switch (entry.state) {
    case 0: return 0;
    case 1: return -sum;
    default: return sum > 50000 ? Math.round(sum * 0.95) : sum;
  }
}

function render(template, fields) {
  return template.replace(/<(\w+)>/g, function (all, name) { return fields[name]; });
}

for (var round = 0; round < SIZE; round++) {
  var orders = [], owed = {};
  while (orders.length < 100) orders.push(order(orders.length));
  JSON.parse(JSON.stringify(orders)).forEach(function (entry) {
    owed[entry.customer] = (owed[entry.customer] || 0) + total(entry);
  });
  emit(Object.keys(owed).sort().map(function (name) {
    return render("<name> owes <sum>", {name: name.toUpperCase(), sum: owed[name] / 100});
  }).join("\n"));
}
