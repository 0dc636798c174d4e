// An HTML report's script is this folder's files joined, with this one first. It words figures and finds ticks.
"use strict";
/* exported words, fill, countText, valueText, durationText, xText, xTicks, yTicks */

/** @typedef {{value: number, label: string}} Tick */
/** @typedef {"plain" | "percent" | "bytes"} Unit */
/** @typedef {[number, number]} Interval */

/** @type {Record<string, string>} */
const words = JSON.parse((document.querySelector("body > script[type]") || document.body).textContent || "{}");
const locale = /^[a-z]{2,3}(-|$)/.test(words.locale) ? words.locale : "en";

/** @type {(pattern: string, ...values: string[]) => string} */
const fill = (pattern, ...values) => pattern.replace(/%(\d)/g, (_, number) => values[number - 1]);

/** @type {(value: number) => string} */
const countText = (value) => Math.round(value).toLocaleString(locale);

/** @type {(value: number, unit?: Unit, digits?: number) => string} */
function valueText(value, unit = "plain", digits = 4) {
  const size = Math.abs(value);
  if (unit === "percent") {
    return value.toLocaleString(locale, { style: "percent", maximumSignificantDigits: digits });
  }
  if (unit === "bytes" && size >= 1000) {
    const power = Math.min(4, Math.floor(Math.log10(size) / 3));
    return `${valueText(value / 1000 ** power, "plain", digits)} ${"kMGT"[power - 1]}B`;
  }
  if (size !== 0 && (size < 1e-4 || size >= 1e9)) {
    return Number(value.toPrecision(Math.min(digits, 4)))
      .toExponential()
      .replace("+", "");
  }
  return value.toLocaleString(locale, { maximumSignificantDigits: digits });
}

/** @type {(seconds: number, digits?: number) => string} */
const secondsText = (seconds, digits = 4) => fill(words.seconds, valueText(seconds, "plain", digits));

/** @type {(seconds: number) => string} */
const durationText = (seconds) =>
  seconds < 1 ? fill(words.milliseconds, valueText(1000 * seconds, "plain", 3)) : secondsText(seconds, 3);

/** @type {(x: number, time: boolean) => string} */
const xText = (x, time) => (time ? secondsText(Math.round(100 * x) / 100, 9) : fill(words.step, countText(x)));

/** @type {(range: Interval, count: number) => number[]} */
function roundValues([least, greatest], count) {
  const rough = (greatest - least) / Math.max(1, count);
  const power = 10 ** Math.floor(Math.log10(rough));
  const spacing = power * (rough > 7 * power ? 10 : rough > 3 * power ? 5 : rough > 1.4 * power ? 2 : 1);
  const first = Math.ceil(least / spacing);
  const all = Array.from({ length: 2 * count + 3 }, (_, index) => (first + index) * spacing + 0);
  return all.filter((value) => value <= greatest);
}

/** @type {(range: Interval, time: boolean, pixels: number) => Tick[]} */
function xTicks([from, to], time, pixels) {
  const length = to - from;
  const room = Math.floor(pixels / (to > 100 * length ? 120 : 80));
  const unit = !time || length < 300 ? 1 : length < 18000 ? 60 : 3600;
  const pattern = !time ? "%1" : unit === 1 ? words.seconds : unit === 60 ? words.minutes : words.hours;
  return roundValues([from / unit, to / unit], time ? room : Math.min(room, Math.floor(length))).map((value) => ({
    value: value * unit,
    label: fill(pattern, valueText(value, "plain", 12)),
  }));
}

/** @type {(range: Interval, logarithmic: boolean, unit: Unit) => Tick[]} */
function yTicks([least, greatest], logarithmic, unit) {
  const low = Math.log10(least);
  const high = Math.log10(greatest);
  const values =
    logarithmic && high - low > 2
      ? roundValues([low, high], Math.min(4, Math.floor(high - low))).map((power) => 10 ** power)
      : roundValues([least, greatest], 4);
  return values.map((value) => ({ value, label: valueText(value, unit, 6) }));
}
