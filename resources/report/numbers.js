// Formats numbers in the report's locale, and chooses the ticks of axes.
//
// The script of an HTML report is this folder's files joined together, with this one first. The script adds tooltips
// and zooming to drawings that are already on the page. ui/report/html_report.cpp lists the files in their order.
"use strict";
/* exported words, fill, countText, valueText, durationText, positionText, xTicks, yTicks */

/** @typedef {{value: number, label: string}} Tick */
/** @typedef {"plain" | "percent" | "bytes"} Unit */
/** @typedef {[number, number]} Interval */

/**
 * The translated texts, which ui/report/html_report.cpp puts into the page as JSON.
 * @type {Record<string, string>}
 */
const words = JSON.parse((document.querySelector("body > script[type]") || document.body).textContent || "{}");

// Qt's "C" locale is no language tag, and toLocaleString() would throw on it.
const locale = /^[a-z]{2,3}(-|$)/.test(words.locale) ? words.locale : "en";

/**
 * Replaces %1, %2 and so on by the values, as Qt's QString::arg() does.
 * @type {(pattern: string, ...values: string[]) => string}
 */
const fill = (pattern, ...values) => pattern.replace(/%(\d)/g, (_, number) => values[number - 1]);

/** @type {(value: number) => string} */
const countText = (value) => Math.round(value).toLocaleString(locale);

/**
 * Shows at most `digits` significant digits. Very small and very large values get an exponent.
 * @type {(value: number, unit?: Unit, digits?: number) => string}
 */
function valueText(value, unit = "plain", digits = 4) {
  const size = Math.abs(value);
  if (unit === "percent") {
    return value.toLocaleString(locale, { style: "percent", maximumSignificantDigits: digits });
  }
  if (unit === "bytes" && size >= 1000) {
    const prefixes = "kMGT";
    const power = Math.min(prefixes.length, Math.floor(Math.log10(size) / 3));
    return `${valueText(value / 1000 ** power, "plain", digits)} ${prefixes[power - 1]}B`;
  }
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) {
    const rounded = Number(value.toPrecision(Math.min(digits, 4)));
    return rounded.toExponential().replace("+", "");
  }
  return value.toLocaleString(locale, { maximumSignificantDigits: digits });
}

/** @type {(seconds: number, digits: number) => string} */
const secondsText = (seconds, digits) => fill(words.seconds, valueText(seconds, "plain", digits));

/** @type {(seconds: number) => string} */
function durationText(seconds) {
  if (seconds < 1) {
    return fill(words.milliseconds, valueText(1000 * seconds, "plain", 3));
  }
  return secondsText(seconds, 3);
}

/**
 * Describes a position on the x axis: a time to the hundredth of a second, or a step.
 * @type {(x: number, isTime: boolean) => string}
 */
function positionText(x, isTime) {
  if (isTime) {
    return secondsText(Math.round(100 * x) / 100, 9);
  }
  return fill(words.step, countText(x));
}

/**
 * Rounds a spacing to 1, 2, 5 or 10 times a power of ten.
 * @type {(spacing: number) => number}
 */
function roundSpacing(spacing) {
  const power = 10 ** Math.floor(Math.log10(spacing));
  if (spacing > 7 * power) {
    return power * 10;
  }
  if (spacing > 3 * power) {
    return power * 5;
  }
  return spacing > 1.4 * power ? power * 2 : power;
}

/**
 * About `count` round values within the range.
 * @type {(range: Interval, count: number) => number[]}
 */
function roundValues([minimum, maximum], count) {
  const spacing = roundSpacing((maximum - minimum) / Math.max(1, count));
  const first = Math.ceil(minimum / spacing);
  // Adding 0 turns -0 into 0, which would otherwise be shown with its sign.
  const candidates = Array.from({ length: 2 * count + 3 }, (_, index) => (first + index) * spacing + 0);
  return candidates.filter((value) => value <= maximum);
}

/**
 * The unit in which a time axis is labelled: its size in seconds, and the pattern of a label.
 * @type {(secondsInView: number) => {size: number, pattern: string}}
 */
function timeUnit(secondsInView) {
  const minute = 60;
  const hour = 3600;
  if (secondsInView < 5 * minute) {
    return { size: 1, pattern: words.seconds };
  }
  if (secondsInView < 5 * hour) {
    return { size: minute, pattern: words.minutes };
  }
  return { size: hour, pattern: words.hours };
}

/**
 * As many ticks as fit on an x axis that is `pixels` wide.
 * @type {(range: Interval, isTime: boolean, pixels: number) => Tick[]}
 */
function xTicks([from, to], isTime, pixels) {
  const length = to - from;
  // A close view far into a long run needs all the digits of its numbers.
  const pixelsPerLabel = to > 100 * length ? 120 : 80;
  const labelsThatFit = Math.floor(pixels / pixelsPerLabel);
  // Steps are whole numbers, so there is at most one tick for each.
  const count = isTime ? labelsThatFit : Math.min(labelsThatFit, Math.floor(length));
  const unit = isTime ? timeUnit(length) : { size: 1, pattern: "%1" };
  return roundValues([from / unit.size, to / unit.size], count).map((value) => ({
    value: value * unit.size,
    label: fill(unit.pattern, valueText(value, "plain", 12)),
  }));
}

/**
 * A logarithmic axis gets powers of ten only if it spans more than two of them.
 * @type {(range: Interval, logarithmic: boolean, unit: Unit) => Tick[]}
 */
function yTicks([minimum, maximum], logarithmic, unit) {
  const tickCount = 4;
  const lowPower = Math.log10(minimum);
  const highPower = Math.log10(maximum);
  let values;
  if (logarithmic && highPower - lowPower > 2) {
    const powers = roundValues([lowPower, highPower], Math.min(tickCount, Math.floor(highPower - lowPower)));
    values = powers.map((power) => 10 ** power);
  } else {
    values = roundValues([minimum, maximum], tickCount);
  }
  return values.map((value) => ({ value, label: valueText(value, unit, 6) }));
}
