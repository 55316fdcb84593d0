// Suggests the nearest known word for misspelt ones, by edit distance.
function distance(a, b) {
  var row = [], i, j;
  for (j = 0; j <= b.length; j++) row[j] = j;
  for (i = 1; i <= a.length; i++) {
    var diagonal = row[0], letter = a.charCodeAt(i - 1);
    row[0] = i;
    for (j = 1; j <= b.length; j++) {
      var replaced = diagonal + (letter === b.charCodeAt(j - 1) ? 0 : 1);
      diagonal = row[j];
      row[j] = Math.min(replaced, diagonal + 1, row[j - 1] + 1);
    }
  }
  return row[b.length];
}

var counts = {};
TEXT.split(" ").forEach(function (word) { counts[word] = (counts[word] || 0) + 1; });
var known = Object.keys(counts).slice(0, 300);
for (var round = 0; round < SIZE; round++) {
  var typed = known[pick(known.length)].replace(/[aeiou]/, "y"), best = "", least = 99;
  known.forEach(function (word) {
    var score = distance(typed, word) - counts[word] / 1000;
    if (score < least) { least = score; best = word; }
  });
  emit(best, least);
}
