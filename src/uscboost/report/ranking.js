// The leaderboard's arithmetic, as in analysis/scores.py. Datasets and algorithms are given by
// their places in `values`, which has a row for each dataset, and null where a fit failed.
"use strict";

const mean = numbers => Number((numbers.reduce((sum, x) => sum + x, 0) / numbers.length).toFixed(10));

// The largest block without gaps, leaving out first the algorithms that fail most.
function complete(values, datasets, algorithms) {
  const finished = a => datasets.filter(d => values[d][a] !== null).length;
  const steadiest = [...algorithms].sort((a, b) => finished(b) - finished(a));
  let best = {datasets: [], algorithms: []};
  for (let count = steadiest.length; count > 0; count--) {
    const kept = steadiest.slice(0, count);
    const whole = datasets.filter(d => kept.every(a => values[d][a] !== null));
    if (whole.length * count > best.datasets.length * best.algorithms.length) {
      best = {datasets: whole, algorithms: algorithms.filter(a => kept.includes(a))};
    }
  }
  return best;
}

// `families` are lists of datasets. A gap makes its family's mean NaN.
function familyMeans(values, families, algorithm) {
  return families.map(family => mean(family.map(d => values[d][algorithm] ?? NaN)));
}

function overallMean(values, families, algorithm) {
  return mean(familyMeans(values, families, algorithm).filter(x => !isNaN(x)));
}

// 1 is best, and ties share a rank. `sign` is −1 where lower is better.
function meanRanks(values, families, algorithms, sign) {
  const merits = algorithms.map(a => familyMeans(values, families, a).map(x => sign * x));
  return merits.map(own => mean(own.map((x, family) => {
    const better = merits.filter(other => other[family] > x).length;
    const equal = merits.filter(other => other[family] === x).length;
    return better + (equal + 1) / 2;
  })));
}
